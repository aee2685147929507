// Runs a command on Oracle MySQL and Redis 8, which it first unpacks from Debian unstable into the cache.
// Usage: node scripts/newer-servers.ts PROGRAM [ARGUMENT...]
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { machine } from 'node:os';
import { join } from 'node:path';
import { cachedFolder, run, unpackDebianPackages } from '../electron/features/demo/servers/install.ts';

const PROGRAMS = {
  mysqld: { file: 'usr/sbin/mysqld', last: '--basedir="$root/usr"' },
  // One program is both the checker and the server, and goes by the name that it is called by.
  'redis-server': { file: 'usr/bin/redis-check-rdb', last: '' },
};

async function unpack(folder: string): Promise<void> {
  if (!existsSync('/etc/os-release') || !/^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))) {
    throw new Error(
      'These servers are fetched only on Debian. Elsewhere, name a folder that has them in KEYROW_SERVERS.',
    );
  }
  const mirrors = await run('apt-get', ['indextargets', '--no-release-info', '--format', '$(REPO_URI)']);
  const mirror = mirrors.split('\n').find((address) => address && !address.includes('security'));
  const sources = join(folder, 'unstable.list');
  await writeFile(sources, `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} unstable main\n`);
  // With nothing taken for installed, they come with their own C library.
  const settings = [`Dir::Etc::sourcelist=${sources}`, 'Dir::Etc::sourceparts=-', 'Dir::State::status=/dev/null'];
  await unpackDebianPackages(['mysql-server-core', 'redis-tools'], folder, settings);

  await mkdir(join(folder, 'bin'));
  for (const [name, { file, last }] of Object.entries(PROGRAMS)) {
    const script = [
      '#!/bin/sh',
      'root=$(cd "$(dirname "$0")/../root" && pwd)',
      `lib=$root/usr/lib/${machine()}-linux-gnu`,
      `exec "$lib"/ld-linux-*.so.* --library-path "$lib:$root/usr/lib/mysql/private" --argv0 "$0" "$root/${file}" "$@" ${last}\n`,
    ];
    await writeFile(join(folder, 'bin', name), script.join('\n'), { mode: 0o755 });
  }
}

const [program = '', ...args] = process.argv.slice(2);
const KEYROW_SERVERS = process.env.KEYROW_SERVERS ?? join(await cachedFolder('newer-servers', unpack), 'bin');
process.exitCode = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, KEYROW_SERVERS } }).status ?? 1;

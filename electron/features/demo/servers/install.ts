import { type ExecFileOptions, execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { machine } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cachePath } from '../../../workspace/node-host.ts';

/** Whom a program runs as, and in which folder. */
export type User = Pick<ExecFileOptions, 'uid' | 'gid' | 'cwd'>;

/** Runs a program to its end. A failure's message holds its standard error. */
export async function run(program: string, args: string[], user?: User): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { ...user, maxBuffer: 2 ** 26, windowsHide: true });
  return stdout;
}

/** A folder in the cache, filled on first use. It appears whole or not at all, even if processes race or die. */
export async function cachedFolder(name: string, fill: (draft: string) => Promise<void>): Promise<string> {
  const folder = cachePath(name);
  if (existsSync(folder)) return folder;
  await mkdir(cachePath(), { recursive: true });
  const draft = await mkdtemp(`${folder}-draft-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    const anotherProcessMadeIt = existsSync(folder);
    if (!anotherProcessMadeIt) throw error;
  }
  return folder;
}

const PACKAGES = {
  redis: ['redis-tools'],
  sql: ['mariadb-server-core', 'mariadb-client-core'],
  postgres: ['postgresql-1'],
};

/** Downloads packages, and the libraries that this system lacks, with lists and a cache of its own: no root needed. */
async function download(names: string[], folder: string, aptSettings: string[]): Promise<string[]> {
  const archives = join(folder, 'archives');
  for (const parent of [archives, join(folder, 'lists')]) await mkdir(join(parent, 'partial'), { recursive: true });
  const settings = [`Dir::State::lists=${folder}/lists`, `Dir::Cache=${folder}`, 'Debug::NoLocking=1', ...aptSettings];
  const apt = (program: string, ...args: string[]) =>
    run(program, [...settings.flatMap((one) => ['-o', one]), ...args]);

  await apt('apt-get', '-qq', 'update');
  const packages = [];
  for (const name of names) {
    // Older releases have only a name with a version, such as mariadb-server-core-10.6, and PostgreSQL always does.
    const known = (await apt('apt-cache', 'pkgnames', name)).split('\n').filter(Boolean).sort();
    packages.push(known[0] ?? name);
  }
  await apt('apt-get', '-qq', 'install', '--download-only', '--reinstall', '--no-install-recommends', ...packages);
  return (await readdir(archives)).filter((name) => name.endsWith('.deb')).map((name) => join(archives, name));
}

/** Unpacks packages into `root` in `folder`. */
export async function unpackDebianPackages(names: string[], folder: string, aptSettings: string[] = []): Promise<void> {
  for (const archive of await download(names, join(folder, 'apt'), aptSettings)) {
    await run('dpkg-deb', ['-x', archive, join(folder, 'root')]);
  }
  await rm(join(folder, 'apt'), { recursive: true });
}

/** Unpacks a server into `folder`, with scripts in `bin` that run it from there. Nothing is installed. */
export async function unpackDebianServer(kind: keyof typeof PACKAGES, folder: string): Promise<void> {
  await unpackDebianPackages(PACKAGES[kind], folder);
  await mkdir(join(folder, 'bin'));
  const libraries = `lib/${machine()}-linux-gnu`;
  const wrap = (name: string, command: string) => {
    const script = [
      '#!/bin/sh',
      'root=$(cd "$(dirname "$0")/../root" && pwd)',
      `export LD_LIBRARY_PATH="$root/usr/${libraries}:$root/${libraries}"`,
      `exec ${command}\n`,
    ];
    return writeFile(join(folder, 'bin', name), script.join('\n'), { mode: 0o755 });
  };
  if (kind === 'redis') {
    // One program is both the checker and the server, and goes by the name that it is called by.
    await rename(join(folder, 'root/usr/bin/redis-check-rdb'), join(folder, 'root/usr/bin/redis-server'));
    await wrap('redis-server', '"$root/usr/bin/redis-server" "$@"');
  } else if (kind === 'postgres') {
    for (const name of ['postgres', 'initdb']) await wrap(name, `"$root"/usr/lib/postgresql/*/bin/${name} "$@"`);
  } else {
    await wrap('mariadbd', '"$root/usr/sbin/mariadbd" "$@" --basedir="$root/usr"');
    await wrap('mariadb-install-db', '"$root/usr/bin/mariadb-install-db" "$@" --basedir="$root/usr"');
  }
}

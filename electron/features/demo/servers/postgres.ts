import { chown, cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { cachePath } from '../../../workspace/node-host.ts';
import { run } from './install.ts';
import { PrivateServer } from './private-server.ts';
import { serverProgram } from './programs.ts';
import { scratchFolder } from './scratch.ts';

const NOBODY = 65534;
/** PostgreSQL refuses to run as root. */
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

/** Root's cache is closed to other users, so they run a copy of what was fetched. */
async function runnable(program: string): Promise<string> {
  if (!user || !program.startsWith(cachePath())) return program;
  const copy = scratchFolder();
  await cp(cachePath('postgres'), copy, { recursive: true, verbatimSymlinks: true });
  await chown(copy, user.uid, user.gid);
  return join(copy, 'bin', basename(program));
}

/** PostgreSQL with a logical log, and `postgres` without a password. `args` go last, so they override ours. */
export async function startPostgres(args: string[] = []): Promise<PrivateServer> {
  const program = await runnable(await serverProgram('postgres'));
  const locale = process.platform === 'linux' ? 'C.UTF-8' : 'C';
  return PrivateServer.start({
    program,
    user,
    async prepare(folder) {
      if (user) await chown(folder, user.uid, user.gid);
      const options = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', `--locale=${locale}`, '--no-sync'];
      await run(join(dirname(program), 'initdb'), options, { ...user, cwd: folder });
    },
    args: ({ folder, host, port }) => [
      ...['-D', 'data', '-h', host, '-p', String(port), '-k', folder],
      ...['--wal_level=logical', '--max_connections=300', '--max_wal_senders=40', '--max_replication_slots=40'],
      // Commits survive a crash of the server, though not of the machine.
      '--fsync=off',
      // Shared memory that is a file in the data folder goes with it.
      ...(process.platform === 'win32' ? [] : ['--dynamic_shared_memory_type=mmap']),
      '--timezone=UTC',
      '--lc_messages=C',
      ...args,
    ],
    ready: /ready to accept connections/,
    // SIGQUIT is a crash that takes the server's other processes with it, and SIGTERM would wait for every client.
    signals: { SIGKILL: 'SIGQUIT', SIGTERM: 'SIGINT' },
  });
}

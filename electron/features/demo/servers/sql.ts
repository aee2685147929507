import { hash } from 'node:crypto';
import { cp, realpath, rm } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { cachedFolder, run } from './install.ts';
import { PrivateServer } from './private-server.ts';
import { findProgram, serverProgram } from './programs.ts';

/** Small files, to be quick to make and to copy. */
const SIZES = { mariadb: ['--innodb-log-file-size=16M'], mysql: ['--innodb-redo-log-capacity=32M'] };
type Flavor = keyof typeof SIZES;

const baseArgs = (data: string, flavor: Flavor) => [
  '--no-defaults',
  `--datadir=${data}`,
  ...(process.getuid?.() === 0 ? [`--user=${userInfo().username}`] : []),
  ...SIZES[flavor],
];

async function initialize(program: string, flavor: Flavor, data: string): Promise<void> {
  if (flavor === 'mysql') {
    await run(program, [...baseArgs(data, flavor), '--initialize-insecure']);
    // The server's UUID: each copy must make its own.
    return rm(join(data, 'auto.cnf'));
  }
  const home = dirname(await realpath(program));
  const installer = findProgram(['mariadb-install-db'], [home, join(home, '../bin'), join(home, '../scripts')]);
  if (!installer) throw new KeyrowError('invalid', msg('tools.cannotFindMariadbInstall', { program }));
  // Windows has another installer of the same name, which takes none of the server's options.
  const options = [...baseArgs(data, flavor), '--auth-root-authentication-method=normal', '--skip-test-db', '--force'];
  await run(installer, process.platform === 'win32' ? [`--datadir=${data}`] : options);
}

/** MariaDB or MySQL with a row-based binary log, and `root` without a password. `args` go last, so they override ours. */
export async function startSql(args: string[] = []): Promise<PrivateServer> {
  const program = await serverProgram('sql');
  const version = await run(program, ['--no-defaults', '--version']);
  const flavor = version.includes('MariaDB') ? 'mariadb' : 'mysql';
  // Making a data folder takes seconds and copying one does not, so each server version makes one, once.
  const name = `empty-${hash('sha256', version).slice(0, 12)}`;
  const empty = await cachedFolder(name, (draft) => initialize(program, flavor, draft));
  return PrivateServer.start({
    program,
    prepare: (folder) => cp(empty, join(folder, 'data'), { recursive: true }),
    args: ({ folder, host, port }) => [
      ...baseArgs(join(folder, 'data'), flavor),
      `--bind-address=${host}`,
      `--port=${port}`,
      `--socket=${join(folder, 'sql.sock')}`,
      `--tmpdir=${folder}`,
      '--console',
      '--character-set-server=utf8mb4',
      '--log-bin=binlog',
      '--binlog-format=ROW',
      `--server-id=${port}`,
      '--max-connections=500',
      // Commits survive a crash of the server, though not of the machine.
      '--innodb-flush-log-at-trx-commit=2',
      '--sync-binlog=0',
      ...(flavor === 'mysql' ? ['--mysqlx=OFF', '--secure-file-priv=NULL'] : []),
      ...args,
    ],
    ready: /ready for connections/,
  });
}

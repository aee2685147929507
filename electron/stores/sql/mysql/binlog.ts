import { textRows } from '../catalog.ts';
import type { Connections, Database } from '../database.ts';

export type MysqlServer = Connections & Pick<Database, 'brand' | 'version'>;

/** A heartbeat a second (MySQL renamed the variable), and time for a reader that has paused. */
export const REPLICA_SESSION =
  'SET @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000, net_write_timeout = 3600';

/** For a connection that is idle for long, whatever the server's default. */
export const CONTROL_SESSION = 'SET SESSION wait_timeout = 3600';

const VARIABLES = [
  'log_bin',
  'binlog_format',
  'binlog_row_image',
  'binlog_row_value_options',
  'binlog_transaction_compression',
  'innodb_native_foreign_keys',
  'log_slave_updates',
  'log_replica_updates',
  'server_id',
  'server_uuid',
] as const;

/** A variable that this server lacks is absent. */
export async function logVariables(sql: Connections): Promise<Partial<Record<(typeof VARIABLES)[number], string>>> {
  const names = VARIABLES.map((name) => `'${name}'`).join(', ');
  return Object.fromEntries(await textRows(sql, `SHOW GLOBAL VARIABLES WHERE Variable_name IN (${names})`));
}

export async function logFiles(sql: Connections): Promise<{ file: string; size: number }[]> {
  return (await textRows(sql, 'SHOW BINARY LOGS')).map(([file = '', size]) => ({ file, size: Number(size) }));
}

export async function logStatus(sql: MysqlServer) {
  const renamed = sql.brand === 'MySQL' && !/^(5\.|8\.[01]\.)/.test(sql.version);
  const [status = []] = await textRows(sql, renamed ? 'SHOW BINARY LOG STATUS' : 'SHOW MASTER STATUS');
  const [file = '', offset, only = '', ignored = ''] = status;
  const listed = (names: string) => names.split(',').filter(Boolean);
  return { file, offset: Number(offset), onlyDatabases: listed(only), ignoredDatabases: listed(ignored) };
}

/** Where MariaDB's last visible commit ends. */
export async function visibleLogEnd(sql: Connections): Promise<{ file: string; offset: number }> {
  const status = Object.fromEntries(await textRows(sql, "SHOW STATUS LIKE 'Binlog\\_snapshot\\_%'"));
  return { file: status.Binlog_snapshot_file, offset: Number(status.Binlog_snapshot_position) };
}

/** MySQL's end may include commits that are about to show. */
export async function logEnd(sql: MysqlServer): Promise<{ server: string; file: string; offset: number }> {
  const { server_uuid, server_id = '' } = await logVariables(sql);
  const { file, offset } = await (sql.brand === 'MySQL' ? logStatus(sql) : visibleLogEnd(sql));
  return { server: server_uuid ?? server_id, file, offset };
}

/** The account as `GRANT` names it. */
export async function currentAccount(sql: Connections): Promise<string> {
  const [[account = ''] = []] = await textRows(sql, 'SELECT CURRENT_USER()');
  const at = account.lastIndexOf('@');
  return [account.slice(0, at), account.slice(at + 1)].map((part) => `'${part.replaceAll("'", "''")}'`).join('@');
}

export const grantReplication = (account: string): string =>
  `GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO ${account};`;

/** MariaDB forgets it at a restart, unless its option file has it too. */
export const setGlobal = (sql: MysqlServer, name: string, value: string): string =>
  `SET ${sql.brand === 'MySQL' ? 'PERSIST' : 'GLOBAL'} ${name} = '${value}';`;

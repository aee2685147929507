import { KeyrowError } from '../../../shared/errors.ts';
import { showAddress } from '../net/address.ts';
import { type Access, Connection, readOnlyRefusal } from './connection.ts';
import { driverOptions } from './driver.ts';
import { serverOf } from './failures.ts';
import { Pool } from './pool.ts';
import { resultColumn } from './result-columns.ts';
import type { Cell, SqlStore } from './store.ts';
import type { SqlTarget } from './target.ts';

const POOL_SIZE = 6;

/** Connects, so that a wrong address, password or database fails here. */
export async function openSql(target: SqlTarget): Promise<SqlStore> {
  const connections = new Set<Connection>();
  const kills = new Set<Promise<unknown>>();
  let closed = false;

  async function connect(access: Access): Promise<Connection> {
    if (access === 'write' && target.readOnly) throw readOnlyRefusal();
    const connection = closed ? undefined : await Connection.open(target, access);
    if (!connection || closed) {
      await connection?.close();
      throw new KeyrowError('connection', `The connection to ${serverOf(target)} is closed.`);
    }
    connections.add(connection);
    connection.ended.addEventListener('abort', () => connections.delete(connection));
    return connection;
  }

  // Apart, so that transactions which also read outside themselves cannot starve each other.
  const statements = new Pool(POOL_SIZE, () => connect('read'));
  const transactions = {
    read: new Pool(POOL_SIZE, () => connect('read')),
    write: new Pool(POOL_SIZE, () => connect('write')),
  };

  const reading = <Result>(work: (connection: Connection) => Promise<Result>, signal?: AbortSignal) =>
    statements.use((connection) => {
      signal?.throwIfAborted();
      const abort = () => {
        const kill: Promise<unknown> = Promise.allSettled([connection.kill(signal?.reason)]).then(() =>
          kills.delete(kill),
        );
        kills.add(kill);
      };
      signal?.addEventListener('abort', abort);
      return work(connection).finally(() => signal?.removeEventListener('abort', abort));
    });
  const rows = <Row extends Cell[]>(statement: string, signal?: AbortSignal) =>
    reading((connection) => connection.rows<Row>(statement), signal);

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([...kills, ...[...connections].map((connection) => connection.close())]);
    target.route.close();
  }

  const [server] = await rows('SELECT VERSION(), @@max_allowed_packet').catch(async (error) => {
    await close();
    throw error;
  });
  const version = server?.[0] ?? '';
  return {
    label: `${showAddress(target.address)}/${target.database}`,
    database: target.database,
    timezone: target.timezone,
    flavor: /mariadb/i.test(version) ? 'mariadb' : 'mysql',
    version,
    readOnly: target.readOnly,
    packetBytes: Number(server?.[1]),
    rows,
    snapshot: (work, signal) =>
      reading(async (connection) => {
        await connection.run('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
        await connection.run('START TRANSACTION READ ONLY');
        try {
          return await work((statement) => connection.rows(statement));
        } finally {
          await connection.run('ROLLBACK').catch((failure) => connection.destroy(failure));
        }
      }, signal),
    resultColumns: (statement) => reading(async (connection) => (await connection.fields(statement)).map(resultColumn)),
    transaction: (access, work) =>
      transactions[access].use(async (connection) => {
        await connection.run(access === 'read' ? 'START TRANSACTION READ ONLY' : 'START TRANSACTION');
        try {
          const result = await work(connection);
          await connection.run('COMMIT');
          return result;
        } catch (error) {
          await connection.run('ROLLBACK').catch((failure) => connection.destroy(failure));
          throw error;
        }
      }),
    connect,
    driverOptions: async () => driverOptions(target),
    close,
  };
}

export const pingSql = (sql: SqlStore): Promise<unknown> => sql.rows('SELECT 1');

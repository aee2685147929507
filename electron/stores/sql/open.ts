import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { showAddress } from '../net/address.ts';
import { Distance } from '../net/distance.ts';
import { Connection, readOnlyRefusal, serverOf } from './connection.ts';
import type { Access, Cell, Connections, Database } from './database.ts';
import { mysql } from './mysql/driver.ts';
import { Pool } from './pool.ts';
import { postgres } from './postgres/driver.ts';
import type { SqlTarget } from './target.ts';

const POOL_SIZE = 6;

/** Connects, so that a wrong address, password or database fails here. */
export async function openSql(target: SqlTarget): Promise<Database> {
  const driver = { mysql, postgres }[target.dialect];
  const connections = new Set<Connection>();
  const kills = new Set<Promise<unknown>>();
  const distance = new Distance();
  let closed = false;

  async function connect(access: Access): Promise<Connection> {
    if (access === 'write' && target.readOnly) throw readOnlyRefusal(driver);
    const connection = closed ? undefined : await Connection.open(driver, target, access);
    if (!connection || closed) {
      await connection?.close();
      throw new KeyrowError('connection', msg('redis.connectionClosed', { server: serverOf(driver, target) }));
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
    reading((connection) => distance.time(connection.rows<Row>(statement)), signal);

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([...kills, ...[...connections].map((connection) => connection.close())]);
    target.route.close();
  }

  async function transact<Result>(connection: Connection, kind: Access | 'snapshot', work: () => Promise<Result>) {
    let isOpen = true;
    try {
      for (const statement of driver.begin[kind]) await connection.run(statement);
      const result = await work();
      if (kind === 'write') await connection.run('COMMIT');
      isOpen = kind !== 'write';
      return result;
    } finally {
      if (isOpen) await connection.run('ROLLBACK').catch((failure) => connection.destroy(failure));
    }
  }

  // The same names mean other tables under another schema, and History goes by the label.
  const schema = target.schema && target.schema !== 'public' ? `?schema=${target.schema}` : '';
  const sql: Connections = {
    label: `${showAddress(target.address)}/${target.database}${schema}`,
    database: target.database,
    product: driver.product,
    timezone: target.timezone,
    readOnly: target.readOnly,
    distance,
    rows,
    snapshot: (work, signal) =>
      reading(
        (connection) => transact(connection, 'snapshot', () => work((statement) => connection.rows(statement))),
        signal,
      ),
    resultColumns: (statement) => reading((connection) => connection.columns(statement)),
    transaction: (access, work) =>
      transactions[access].use((connection) => transact(connection, access, () => work(connection))),
    connect,
    target: () => target,
    close,
  };
  try {
    return { ...sql, ...(await driver.parts(sql)) };
  } catch (error) {
    await close();
    throw error;
  }
}

export const pingSql = (sql: Database): Promise<unknown> => sql.rows('SELECT 1');

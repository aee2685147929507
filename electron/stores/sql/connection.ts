import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import {
  createConnection,
  type Connection as Driver,
  type FieldPacket,
  type ResultSetHeader,
  type TypeCast,
} from 'mysql2';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { connectionLost } from '../net/failures.ts';
import { within } from '../net/route.ts';
import { dial, driverOptions } from './driver.ts';
import { errnoOf, loginFailure, serverOf, statementFailure } from './failures.ts';
import type { Cell, OwnSqlSession } from './store.ts';
import type { SqlTarget } from './target.ts';

export type Access = 'read' | 'write';

interface Answer {
  result: unknown;
  fields: FieldPacket[];
}

const asBytes: TypeCast = (field) => field.string('latin1');

/** A `CHAR` is read without padding whatever the server's default, as it is compared and logged. */
const SESSION = `SET NAMES utf8mb4, autocommit = 1, sql_select_limit = 18446744073709551615,
  sql_mode = CONCAT_WS(',', NULLIF(REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), ''), 'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO')`;

/** What a read-only store sends. The session is `READ ONLY` as well, which stops a function that writes. */
const READS =
  /^[\s(]*(SELECT|WITH|SHOW|EXPLAIN|DESCRIBE|DO|SET TRANSACTION ISOLATION|START TRANSACTION READ ONLY$|COMMIT$|ROLLBACK$)/i;

export const readOnlyRefusal = (): KeyrowError => new KeyrowError('refused', 'MySQL is read-only in this workspace.');

/** Slow statements come together, and share one newcomer. */
const greetings = new WeakMap<SqlTarget, Promise<void>>();

export class Connection implements OwnSqlSession {
  readonly #target: SqlTarget;
  readonly #stream: Duplex;
  readonly #driver: Driver;
  readonly #ending = new AbortController();
  readonly #waiting = new Set<(reason: unknown) => void>();
  readonly ended = this.#ending.signal;

  static async open(target: SqlTarget, access: Access): Promise<Connection> {
    try {
      const connection = new Connection(target, await dial(target));
      await within(target.timeoutMs, connection.#stream, connection.#prepare(access));
      return connection;
    } catch (error) {
      throw loginFailure(target, error);
    }
  }

  private constructor(target: SqlTarget, stream: Duplex) {
    this.#target = target;
    this.#stream = stream;
    this.#driver = createConnection({ ...driverOptions(target), stream, connectTimeout: 0 });
    this.#driver.on('error', (error) => this.destroy(connectionLost(serverOf(target), error)));
    stream.once('close', () => this.destroy(connectionLost(serverOf(target), undefined)));
  }

  async rows<Row extends Cell[] = Cell[]>(statement: string): Promise<Row[]> {
    const { result } = await this.#checked(statement);
    return Array.isArray(result) ? result : [];
  }

  async fields(statement: string): Promise<FieldPacket[]> {
    return (await this.#checked(statement)).fields;
  }

  async run(statement: string): Promise<number> {
    const { result } = await this.#checked(statement);
    return Array.isArray(result) ? result.length : (result as ResultSetHeader).affectedRows;
  }

  /** Drops the connection and ends its statement, which the server would otherwise run to the end. */
  async kill(reason: unknown): Promise<void> {
    const { threadId } = this.#driver;
    this.destroy(reason);
    const killer = await Connection.open(this.#target, 'read');
    await killer.#query(`KILL QUERY ${threadId}`).finally(() => killer.close());
  }

  async close(): Promise<void> {
    if (this.ended.aborted) return;
    // Saying goodbye keeps "aborted connection" out of the server's log.
    if (this.#waiting.size === 0) {
      this.#driver.end();
      await within(1000, this.#stream, once(this.#stream, 'close')).catch(() => {});
    }
    this.destroy(new KeyrowError('connection', `The connection to ${serverOf(this.#target)} is closed.`));
  }

  destroy(reason: unknown): void {
    if (this.ended.aborted) return;
    this.#ending.abort(reason);
    for (const reject of this.#waiting) reject(reason);
    this.#stream.destroy();
  }

  async #prepare(access: Access): Promise<void> {
    await once(this.#driver, 'connect').catch((error) => {
      // Through a tunnel the driver hears of the closed stream before it hears why TLS closed it.
      throw (this.#driver as Driver & { stream: Duplex }).stream.errored ?? error;
    });
    await this.#query(SESSION);
    const level = access === 'write' && (await this.#logsStatements()) ? 'REPEATABLE READ' : 'READ COMMITTED';
    await this.#query(`SET SESSION TRANSACTION ISOLATION LEVEL ${level}, READ ${access === 'read' ? 'ONLY' : 'WRITE'}`);
  }

  /** InnoDB then refuses every write in `READ COMMITTED`. */
  async #logsStatements(): Promise<boolean> {
    const settings = (await this.#query("SHOW VARIABLES LIKE 'binlog_format'")).result as Cell[][];
    return settings[0]?.[1] === 'STATEMENT';
  }

  async #checked(statement: string): Promise<Answer> {
    if (this.#target.readOnly && !READS.test(statement)) throw readOnlyRefusal();
    const watch = setTimeout(async () => {
      if (!(await this.#serverAnswers())) this.destroy(connectionLost(serverOf(this.#target), undefined, true));
      else if (this.#waiting.size > 0) watch.refresh();
    }, this.#target.timeoutMs / 3);
    return this.#query(statement).finally(() => clearTimeout(watch));
  }

  /** A slow statement is no fault, so a stall is told from it by whether the server greets a newcomer. */
  async #serverAnswers(): Promise<boolean> {
    const target = this.#target;
    const greet = async () => (await Connection.open(target, 'read')).close();
    try {
      if (!greetings.has(target))
        greetings.set(
          target,
          greet().finally(() => greetings.delete(target)),
        );
      await greetings.get(target);
      return true;
    } catch (error) {
      return this.#waiting.size === 0 || !hasCode(error, 'connection') || errnoOf(error.cause) !== undefined;
    }
  }

  #query(sql: string): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      this.#waiting.add(reject);
      this.#driver.query({ sql, rowsAsArray: true, typeCast: asBytes }, (error, result, fields) => {
        this.#waiting.delete(reject);
        if (!error) return resolve({ result, fields });
        const failure = statementFailure(this.#target, error);
        if (failure.code === 'connection') this.destroy(failure);
        reject(failure);
      });
    });
  }
}

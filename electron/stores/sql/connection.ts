import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { hasCode, KeyrowError, messageOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { showAddress } from '../net/address.ts';
import { connectionLost } from '../net/failures.ts';
import { within } from '../net/route.ts';
import type { Access, Cell, Connections, Database, OwnSqlSession } from './database.ts';
import { type Fault, StatementError } from './failures.ts';
import type { SqlTarget } from './target.ts';

export interface Answer {
  rows: Cell[][];
  /** Of the rows matched. */
  count: number;
  columns(): ColumnInfo[] | Promise<ColumnInfo[]>;
}

/** A library's connection. */
export interface Client {
  readonly stream: Duplex;
  onError(listener: (error: unknown) => void): void;
  /** Finishes logging in, and sets the session up as `SqlSession` promises. */
  prepare(query: (statement: string) => Promise<Answer>): Promise<void>;
  query(statement: string): Promise<Answer>;
  /** Ends this one's statement, when another connection sends it. */
  cancelStatement(): string;
  end(): void;
}

/** One kind of database. */
export interface Driver {
  product: string;
  client(target: SqlTarget, access: Access): Promise<Client>;
  /** The statements that start each kind of transaction. */
  begin: Record<Access | 'snapshot', string[]>;
  /** Undefined when the failure is the network's. */
  faultOf(cause: unknown): Fault | undefined;
  loginFailure(target: SqlTarget, server: Message, cause: unknown): KeyrowError;
  parts(sql: Connections): Promise<Omit<Database, keyof Connections>>;
}

export const serverOf = ({ product }: Driver, target: SqlTarget): Message =>
  msg('doctor.productAt', { store: product, label: showAddress(target.address) });

/** What a read-only store sends. The session is `READ ONLY` as well, which stops a function that writes. */
const READS =
  /^[\s(]*(SELECT|WITH|SHOW|EXPLAIN|DESCRIBE|DO |SET TRANSACTION ISOLATION|START TRANSACTION READ ONLY$|COMMIT$|ROLLBACK$)/i;

export const readOnlyRefusal = ({ product }: Driver): KeyrowError =>
  new KeyrowError('refused', msg('sql.readOnly', { product }));

/** Slow statements come together, and share one newcomer. */
const greetings = new WeakMap<SqlTarget, Promise<void>>();

export class Connection implements OwnSqlSession {
  readonly #target: SqlTarget;
  readonly #driver: Driver;
  readonly #server: Message;
  readonly #client: Client;
  readonly #ending = new AbortController();
  readonly #waiting = new Set<(reason: unknown) => void>();
  readonly ended = this.#ending.signal;

  static async open(driver: Driver, target: SqlTarget, access: Access): Promise<Connection> {
    try {
      const connection = new Connection(driver, target, await driver.client(target, access));
      const login = connection.#client.prepare((statement) => connection.#query(statement));
      await within(target.timeoutMs, connection.#client.stream, login);
      return connection;
    } catch (error) {
      throw driver.loginFailure(target, serverOf(driver, target), error);
    }
  }

  private constructor(driver: Driver, target: SqlTarget, client: Client) {
    this.#driver = driver;
    this.#target = target;
    this.#server = serverOf(driver, target);
    this.#client = client;
    client.onError((error) => this.destroy(connectionLost(this.#server, error)));
    client.stream.once('close', () => this.destroy(connectionLost(this.#server, undefined)));
  }

  async rows<Row extends Cell[] = Cell[]>(statement: string): Promise<Row[]> {
    return (await this.#checked(statement)).rows as Row[];
  }

  async columns(statement: string): Promise<ColumnInfo[]> {
    return (await this.#checked(statement)).columns();
  }

  async run(statement: string): Promise<number> {
    return (await this.#checked(statement)).count;
  }

  /** Drops the connection and ends its statement, which the server would otherwise run to the end. */
  async kill(reason: unknown): Promise<void> {
    this.destroy(reason);
    const killer = await Connection.open(this.#driver, this.#target, 'read');
    await killer.#query(this.#client.cancelStatement()).finally(() => killer.close());
  }

  async close(): Promise<void> {
    if (this.ended.aborted) return;
    // Saying goodbye keeps "aborted connection" out of the server's log.
    if (this.#waiting.size === 0) {
      this.#client.end();
      await within(1000, this.#client.stream, once(this.#client.stream, 'close')).catch(() => {});
    }
    this.destroy(new KeyrowError('connection', msg('redis.connectionClosed', { server: this.#server })));
  }

  destroy(reason: unknown): void {
    if (this.ended.aborted) return;
    this.#ending.abort(reason);
    for (const reject of this.#waiting) reject(reason);
    this.#client.stream.destroy();
  }

  async #checked(statement: string): Promise<Answer> {
    if (this.#target.readOnly && !READS.test(statement)) throw readOnlyRefusal(this.#driver);
    const watch = setTimeout(async () => {
      if (!(await this.#serverAnswers())) this.destroy(connectionLost(this.#server, undefined, true));
      else if (this.#waiting.size > 0) watch.refresh();
    }, this.#target.timeoutMs / 3);
    return this.#query(statement).finally(() => clearTimeout(watch));
  }

  /** A slow statement is no fault, so a stall is told from it by whether the server greets a newcomer. */
  async #serverAnswers(): Promise<boolean> {
    const target = this.#target;
    const greet = async () => (await Connection.open(this.#driver, target, 'read')).close();
    try {
      if (!greetings.has(target))
        greetings.set(
          target,
          greet().finally(() => greetings.delete(target)),
        );
      await greetings.get(target);
      return true;
    } catch (error) {
      return (
        this.#waiting.size === 0 || !hasCode(error, 'connection') || this.#driver.faultOf(error.cause) !== undefined
      );
    }
  }

  #query(statement: string): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      this.#waiting.add(reject);
      this.#client
        .query(statement)
        .finally(() => this.#waiting.delete(reject))
        .then(resolve, (error) => reject(this.#failure(error)));
    });
  }

  #failure(cause: unknown): KeyrowError {
    const fault = this.#driver.faultOf(cause);
    if (fault === undefined || fault === 'gone') {
      const lost = connectionLost(this.#server, cause);
      this.destroy(lost);
      return lost;
    }
    const error =
      fault === 'denied'
        ? new StatementError(
            'denied',
            msg('sql.accountLacksRight', { product: this.#driver.product, reason: messageOf(cause) }),
            {
              cause,
            },
          )
        : new StatementError(fault === 'readOnly' ? 'refused' : 'server', messageOf(cause), { cause });
    return Object.assign(error, { fault });
  }
}

import { KeyrowError } from '../../shared/errors.ts';
import { quoteText } from './literals.ts';
import type { OwnSqlSession, SqlStore } from './store.ts';

/** The server drops a holder that is silent for this long, so a frozen process or a dead link gives the lock up. */
const SILENCE_SECONDS = 30;
const HEARTBEAT_MS = 5000;

/** Whether anyone holds the lock of this digest. */
export async function isLockInUse(sql: SqlStore, digest: string): Promise<boolean> {
  const [[holder] = []] = await sql.rows(`SELECT IS_USED_LOCK(CONCAT('keyrow:', ${quoteText(digest)}))`);
  return holder !== null;
}

/** A server-wide lock that ends with its connection, even after `kill -9`. */
export class NamedLock {
  readonly #sql: SqlStore;
  #session: OwnSqlSession | undefined;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(sql: SqlStore) {
    this.#sql = sql;
  }

  get held(): boolean {
    return this.#heartbeat !== undefined && this.#session?.ended.aborted === false;
  }

  /** Waits up to a second for another holder to leave. `digest` is hex digits. */
  async take(digest: string): Promise<boolean> {
    this.#stopHeartbeat();
    const session = this.#session?.ended.aborted === false ? this.#session : await this.#connect();
    const [[answer] = []] = await session.rows(`SELECT GET_LOCK('keyrow:${digest}', 1)`);
    if (answer === null) throw new KeyrowError('connection', 'MySQL broke off the wait for the engine lock.');
    if (answer !== '1') return false;
    this.#heartbeat = setInterval(() => session.run('DO 0').catch(() => {}), HEARTBEAT_MS);
    return true;
  }

  /** Asks the server, since `held` learns late of a connection that has ended. */
  async isStillHeld(): Promise<boolean> {
    await this.#session?.run('DO 0').catch(() => {});
    return this.held;
  }

  async release(): Promise<void> {
    this.#stopHeartbeat();
    await this.#session?.close();
  }

  async #connect(): Promise<OwnSqlSession> {
    this.#session = await this.#sql.connect('read');
    // A read-only store sends no SET; its lock then lasts as long as the server keeps the connection.
    if (!this.#sql.readOnly) await this.#session.run(`SET SESSION wait_timeout = ${SILENCE_SECONDS}`);
    return this.#session;
  }

  #stopHeartbeat(): void {
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }
}

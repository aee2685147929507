import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Database, OwnSqlSession } from './database.ts';

/** The server drops a holder that is silent for this long, so a frozen process or a dead link gives its locks up. */
const SILENCE_SECONDS = 30;
const HEARTBEAT_MS = 5000;

const nameOf = (digest: string) => `keyrow:${digest}`;

/** Whether anyone holds the lock of this digest. */
export async function isLockInUse(sql: Database, digest: string): Promise<boolean> {
  const [[answer] = []] = await sql.rows(sql.dialect.namedLock.isTaken(nameOf(digest)));
  return answer === '1';
}

/** The one connection that holds all of a store's locks. No statement on it ever waits. */
interface Holder {
  session: OwnSqlSession;
  /** The server grants a lock again to the connection that has it, so these are refused here. */
  digests: Set<string>;
}

const holders = new WeakMap<Database, Promise<Holder>>();

async function connect(sql: Database): Promise<Holder> {
  const session = await sql.connect('read');
  const heartbeat = setInterval(() => session.run('SELECT 1').catch(() => {}), HEARTBEAT_MS).unref();
  session.ended.addEventListener('abort', () => {
    clearInterval(heartbeat);
    holders.delete(sql);
  });
  // A read-only store sends no SET; its locks then last as long as the server keeps the connection.
  if (!sql.readOnly) await session.run(sql.dialect.namedLock.expire(SILENCE_SECONDS));
  return { session, digests: new Set() };
}

function holderOf(sql: Database): Promise<Holder> {
  const holder =
    holders.get(sql) ??
    connect(sql).catch((error) => {
      holders.delete(sql);
      throw error;
    });
  holders.set(sql, holder);
  return holder;
}

/** A server-wide lock that ends with its connection, even after `kill -9`. */
export class NamedLock {
  readonly #sql: Database;
  readonly #digest: string;
  #holder: Holder | undefined;

  constructor(sql: Database, digest: string) {
    this.#sql = sql;
    this.#digest = digest;
  }

  get held(): boolean {
    return this.#holder?.session.ended.aborted === false;
  }

  /** False at once if someone else has it, in this process or another. */
  async take(): Promise<boolean> {
    const holder = await holderOf(this.#sql);
    if (holder.digests.has(this.#digest)) return false;
    holder.digests.add(this.#digest);
    try {
      const [[answer] = []] = await holder.session.rows(this.#sql.dialect.namedLock.take(nameOf(this.#digest)));
      if (answer === null)
        throw new KeyrowError('connection', msg('sql.lockWaitBrokenOff', { product: this.#sql.product }));
      if (answer === '1') this.#holder = holder;
      return answer === '1';
    } finally {
      if (this.#holder !== holder) holder.digests.delete(this.#digest);
    }
  }

  /** Asks the server, since `held` learns late of a connection that has ended. */
  async isStillHeld(): Promise<boolean> {
    await this.#holder?.session.run('SELECT 1').catch(() => {});
    return this.held;
  }

  async release(): Promise<void> {
    const holder = this.#holder;
    this.#holder = undefined;
    await holder?.session
      .run(this.#sql.dialect.namedLock.release(nameOf(this.#digest)))
      .catch(() => holder.session.close());
    holder?.digests.delete(this.#digest);
  }
}

import { randomBytes } from 'node:crypto';
import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import { tagFor } from '../../stores/redis/slots.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Database, SqlSession } from '../../stores/sql/database.ts';
import { StateRows } from '../../stores/sql/engine-state.ts';
import type { RedisChange, SqlChange } from '../history/change.ts';
import { digest, pack, unpack } from './state-format.ts';

/** Far longer than a preview that still lists the transfer can wait for its Apply. */
const RECEIPT_KEPT_MS = 30 * 86_400_000;

/** Redis's half of a row change. It leaves a receipt, and is made only while there is none. */
type Owed = Pick<RedisChange, 'view'> & { id: string; forward: GuardedChange; receipt: Bytes };

/**
 * Moves amounts between rows and Redis exactly once while a run is undone. What Redis is owed is noted in the transaction
 * that changes the rows, so after a crash the next undo of a flush to that table finds it.
 */
export class Transfers {
  readonly #redis: RedisStore;
  readonly #rows: StateRows;

  constructor(redis: RedisStore, sql: Database, table: string) {
    this.#redis = redis;
    this.#rows = new StateRows(sql, digest(table), 'transfer');
  }

  /** Gives the writes that are due once `session` commits. */
  async note(session: SqlSession, changes: SqlChange[]): Promise<Map<SqlChange['forward'], GuardedChange>> {
    const due = new Map<SqlChange['forward'], GuardedChange>();
    const entries: [string, Bytes][] = [];
    for (const { view, forward: write } of changes) {
      if (!write.transfer) continue;
      const { key, writes } = write.transfer;
      const id = randomBytes(16).toString('hex');
      const receipt = utf8(`keyrow:receipt:{${tagFor(key)}}${id}`);
      const forward: GuardedChange = {
        key,
        otherKeys: [receipt],
        checks: [{ read: ['GET', receipt], reply: null }],
        writes: [...writes, ['SET', receipt, 1]],
      };
      const fields = writes.map(([name, , ...rest]) => ({ name, after: showBytes(rest.join(' ') as Bytes) }));
      entries.push([id, pack({ id, view: { ...view, action: 'write', fields }, forward, receipt } satisfies Owed)]);
      due.set(write, forward);
    }
    await this.#rows.insert(session, entries);
    return due;
  }

  /** What an earlier undo noted and did not get to. */
  async unmade(): Promise<RedisChange[]> {
    return (await this.#noted(false)).map(({ view, forward }) => ({ side: 'redis', view, forward }));
  }

  async forgetMade(): Promise<void> {
    const made = await this.#noted(true);
    if (made.length === 0) return;
    await this.#rows.remove(made.map(({ id }) => id));
    await this.#redis.batch(made.map(({ receipt }) => ['PEXPIRE', receipt, RECEIPT_KEPT_MS]));
  }

  async #noted(isMade: boolean): Promise<Owed[]> {
    const noted = (await this.#rows.all()).map(unpack<Owed>);
    const receipts = noted.length > 0 ? await this.#redis.batch(noted.map(({ receipt }) => ['GET', receipt])) : [];
    for (const reply of receipts) if (reply instanceof KeyrowError) throw reply;
    return noted.filter((_, at) => (itemAt(receipts, at) !== null) === isMade);
  }
}

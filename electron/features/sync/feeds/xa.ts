import type { RecordRef } from '../../../../shared/findings.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { EventEffect } from '../../../pipeline/changes/followed-mapping.ts';
import type { TableEvent } from '../../../pipeline/changes/table-events.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { effectOfStatement } from '../../../stores/sql/mysql/logged-statement.ts';

// The rows of an XA transaction are logged when it is prepared, and change only when it is committed.

const MOST_REFS = 10_000;
const COUNT_EVERY_MS = 1000;

export const XA_COMMITTED = msg('sync.xaTransactionCommitted');

/** Remembers the records of XA transactions in the binary log, so that they can be read again at the commit. */
export class PreparedTransactions {
  readonly #prepared = new Map<string, RecordRef[] | 'unknown'>();
  #current: RecordRef[] | 'unknown' = [];

  /** Takes every event with its consequence. At the commit of an XA transaction, gives the records that it changed. */
  hear(event: TableEvent, { refs = [], lookups = [], missed }: EventEffect): RecordRef[] | 'unknown' | undefined {
    if (this.#current === 'unknown' || missed || lookups.length > 0 || this.#current.length + refs.length > MOST_REFS)
      this.#current = 'unknown';
    else this.#current.push(...refs);
    const effect = event.type === 'statement' ? effectOfStatement(event.text, event.database) : undefined;
    if (!effect || !('xid' in effect)) return undefined;
    const changed = this.#prepared.get(effect.xid);
    if (effect.kind === 'xaPrepare') this.#prepared.set(effect.xid, this.#current);
    else this.#prepared.delete(effect.xid);
    return effect.kind === 'xaCommit' ? changed : undefined;
  }

  endTransaction(): void {
    this.#current = [];
  }
}

/** Kafka's producers send the rows and leave the commit out, so only the server's count shows that there was one. */
export class XaCommitCounter {
  readonly #sql: Database;
  #count = 0;
  #askedAt = Number.NEGATIVE_INFINITY;

  constructor(sql: Database) {
    this.#sql = sql;
  }

  /** Whether one was committed since the last call; at first, ever. */
  async hasMoved(): Promise<boolean> {
    if (performance.now() - this.#askedAt < COUNT_EVERY_MS) return false;
    const [before, count] = [this.#count, await this.#sql.changeLog.preparedCommits()];
    [this.#count, this.#askedAt] = [count, performance.now()];
    return count !== before;
  }
}

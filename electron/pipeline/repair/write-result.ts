import { type Message, msg } from '../../../shared/messages/message.ts';
import type { SqlSession } from '../../stores/sql/database.ts';
import type { Journal } from '../history/journal.ts';
import type { Transfers } from './transfers.ts';

export type WriteResult =
  | { outcome: 'applied' }
  /** `retry`: the record changed, or its row is being written. Reading it again may succeed. */
  | { outcome: 'skipped'; reason: Message; retry: boolean }
  | { outcome: 'failed'; reason: Message };

export const APPLIED: WriteResult = { outcome: 'applied' };
export const CHANGED: WriteResult = { outcome: 'skipped', reason: msg('repair.changedSinceRead'), retry: true };
export const BUSY: WriteResult = {
  outcome: 'skipped',
  reason: msg('repair.rowLocked'),
  retry: true,
};

export interface WriteOptions {
  /** Records the changes before they are made. */
  journal?: Journal;
  /** For an undo: moves the amounts that its row changes give back to Redis, or take from it. */
  transfers?: Transfers;
  /** Lets a delete cascade to other rows. */
  cascades?: boolean;
  /**
   * So that a hot record is not starved, no row is locked to write Redis, and a row change's basis is checked only where
   * it is essential. The engine makes up for what changes meanwhile.
   */
  byEngine?: boolean;
  /** Runs inside each transaction that commits row changes. Of the results, only those that it commits are `applied`. */
  beforeCommit?(session: SqlSession, results: WriteResult[]): Promise<void>;
}

export const appliedPositions = (results: WriteResult[]): number[] =>
  results.map((result, position) => (result.outcome === 'applied' ? position : -1)).filter((position) => position >= 0);

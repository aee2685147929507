import { setTimeout as sleep } from 'node:timers/promises';
import { inBatches, itemAt } from '../../../shared/batches.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import { type GuardedResult, writeGuarded } from '../../stores/redis/guarded-write.ts';
import { withSignedRemovals } from '../../stores/redis/signed-removals.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { IDS_PER_LOCK, readCommitted, withShareLocks } from '../../stores/sql/share-locks.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { RedisChange } from '../history/change.ts';
import { noteFieldExpiries, RecordChange } from '../history/record-change.ts';
import { APPLIED, appliedPositions, BUSY, CHANGED, type WriteOptions, type WriteResult } from './write-result.ts';

/** With the lock's own round trips, this keeps the application from waiting more than 50 ms on a stalled Redis. */
const MAX_HOLD_MS = 35;

/** A change on its way. Unless it is written, its row was found changed. */
interface Attempt {
  change: RedisChange;
  basis: RedisChange['basis'];
  result: WriteResult;
}

function resultOf(result: GuardedResult): WriteResult {
  if (result === 'made') return APPLIED;
  if (result === 'changed') return CHANGED;
  if (result === 'expired') return { outcome: 'skipped', reason: msg('repair.wouldHaveExpired'), retry: false };
  return { outcome: 'failed', reason: result.wording };
}

function isBasis({ basis }: Attempt, row: Row | null | undefined): boolean {
  const expected = basis?.row;
  return expected && row ? expected.every((cell, at) => cell === row[at]) : expected === row;
}

/** No engine deletes a row because its cache lost a key, so evictions need no signature. */
const signedFor = (change: RedisChange, guarded: GuardedChange): GuardedChange =>
  change instanceof RecordChange && change.mapping.settings.truth === 'sql' ? guarded : withSignedRemovals(guarded);

const idsOf = (attempts: Attempt[]) => attempts.map(({ basis }) => basis?.id ?? []);

async function write(redis: RedisStore, attempts: Attempt[]): Promise<void> {
  const results = await writeGuarded(
    redis,
    attempts.map(({ change }) => signedFor(change, change.forward)),
  );
  attempts.forEach((attempt, at) => {
    attempt.result = resultOf(itemAt(results, at));
  });
}

/**
 * Compare-and-set alone can write a stale value: the row changes, the application deletes a key that is absent anyway,
 * and the old row lands after it. So each row is share-locked and checked, and Redis is written while the lock is held.
 * If Redis is slow the lock is let go; a write that lands after that is taken back unless its row is still the same.
 * So is every write, where the account may take no lock.
 */
async function writeUnderLocks(redis: RedisStore, table: Table, attempts: Attempt[]) {
  const late: Attempt[] = [];
  const writing: Promise<void>[] = [];
  const busy = await withShareLocks(table, idsOf(attempts), async (rows, offset) => {
    const timeUp = sleep(MAX_HOLD_MS, false, { ref: false });
    const current = attempts.slice(offset, offset + rows.length).filter((one, at) => isBasis(one, itemAt(rows, at)));
    const written = write(redis, current);
    writing.push(written);
    const isInTime = await Promise.race([written.then(() => true), timeUp]);
    if (!isInTime || table.info.isLockable === false) late.push(...current);
  });
  await Promise.all(writing);
  for (const at of busy) itemAt(attempts, at).result = BUSY;

  const unproven = late.filter(({ result, basis }) => result === APPLIED && basis?.essential);
  const rows = await readCommitted(table, idsOf(unproven));
  const doubtful = unproven.filter((attempt, at) => !isBasis(attempt, rows[at]));
  await writeGuarded(
    redis,
    doubtful.flatMap(({ change }) => (change.backward ? signedFor(change, change.backward) : [])),
  );
  for (const attempt of doubtful) attempt.result = CHANGED;
}

export async function writeRedisChanges(
  redis: RedisStore,
  table: Table | undefined,
  changes: RedisChange[],
  { journal, byEngine }: WriteOptions,
): Promise<WriteResult[]> {
  if (journal) await noteFieldExpiries(redis, changes);
  const confirm = await journal?.intend(changes);
  const attempts = changes.map((change): Attempt => ({ change, basis: change.basis, result: CHANGED }));
  const needsRow = ({ basis }: Attempt) => basis !== undefined && !byEngine;

  await write(
    redis,
    attempts.filter((attempt) => !needsRow(attempt)),
  );
  if (table) {
    for (const batch of inBatches(attempts.filter(needsRow), IDS_PER_LOCK)) {
      await writeUnderLocks(redis, table, batch);
    }
  }
  const results = attempts.map(({ result }) => result);
  await confirm?.(appliedPositions(results));
  return results;
}

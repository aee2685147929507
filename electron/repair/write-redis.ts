import { setTimeout as sleep } from 'node:timers/promises';
import { inBatches, itemAt } from '../../shared/batches.ts';
import type { RedisChange } from '../history/change.ts';
import type { Row } from '../mapping/shapes/shape.ts';
import { type GuardedResult, writeGuarded } from '../redis/guarded-write.ts';
import type { RedisStore } from '../redis/store.ts';
import { withShareLocks } from '../sql/share-locks.ts';
import type { Table } from '../sql/table.ts';
import { APPLIED, appliedPositions, BUSY, CHANGED, type WriteOptions, type WriteResult } from './write-result.ts';

const ROWS_PER_LOCK = 200;
/** With the lock's own round trips, this keeps the application from waiting more than 50 ms on a stalled Redis. */
const MAX_HOLD_MS = 35;

function resultOf(result: GuardedResult): WriteResult {
  if (result === 'made') return APPLIED;
  if (result === 'changed') return CHANGED;
  if (result === 'expired') return { outcome: 'skipped', reason: 'It would have expired by now.', retry: false };
  return { outcome: 'failed', reason: result.message };
}

const isBasis = ({ basis }: RedisChange, row: Row | null): boolean =>
  JSON.stringify(basis?.row) === JSON.stringify(row);
const idsOf = (changes: RedisChange[]) => changes.map(({ basis }) => basis?.id ?? []);

/**
 * Compare-and-set alone can write a stale value: the row changes, the application deletes a key that is absent anyway,
 * and the old row lands after it. So each row is share-locked and checked, and Redis is written while the lock is held.
 * If Redis is slow the lock is let go; a write that lands after that is taken back unless its row is still the same.
 * An engine reads such a record again instead, since the application may have written the very same value meanwhile.
 */
async function writeUnderLocks(
  redis: RedisStore,
  table: Table,
  changes: RedisChange[],
  results: Map<RedisChange, WriteResult>,
  { takesBack }: { takesBack: boolean },
) {
  const late: RedisChange[] = [];
  const writing: Promise<void>[] = [];
  const busy = await withShareLocks(table, idsOf(changes), async (rows, offset) => {
    const current = changes
      .slice(offset, offset + rows.length)
      .filter((change, at) => isBasis(change, itemAt(rows, at)));
    const written = writeGuarded(
      redis,
      current.map(({ forward }) => forward),
    ).then((outcomes) => {
      for (const [at, change] of current.entries()) results.set(change, resultOf(itemAt(outcomes, at)));
    });
    writing.push(written);
    const inTime = await Promise.race([written.then(() => true), sleep(MAX_HOLD_MS, false, { ref: false })]);
    if (!inTime) late.push(...current);
  });
  await Promise.all(writing);
  for (const at of busy) results.set(itemAt(changes, at), BUSY);

  const doubtful = new Set(late.filter((change) => results.get(change) === APPLIED && change.basis?.essential));
  const unproven = [...doubtful];
  await withShareLocks(table, idsOf(unproven), (rows, offset) => {
    for (const [at, row] of rows.entries())
      if (isBasis(itemAt(unproven, offset + at), row)) doubtful.delete(itemAt(unproven, offset + at));
  });
  await writeGuarded(redis, takesBack ? [...doubtful].flatMap(({ backward }) => backward ?? []) : []);
  for (const change of doubtful) results.set(change, CHANGED);
}

export async function writeRedisChanges(
  redis: RedisStore,
  table: Table | undefined,
  changes: RedisChange[],
  { journal, essentialOnly }: WriteOptions,
): Promise<WriteResult[]> {
  const confirm = await journal?.intend(changes);
  const results = new Map<RedisChange, WriteResult>();
  const needsRow = ({ basis }: RedisChange) => basis !== undefined && (basis.essential || !essentialOnly);

  const free = changes.filter((change) => !needsRow(change));
  for (const [at, result] of (
    await writeGuarded(
      redis,
      free.map(({ forward }) => forward),
    )
  ).entries()) {
    results.set(itemAt(free, at), resultOf(result));
  }
  if (table) {
    for (const batch of inBatches(changes.filter(needsRow), ROWS_PER_LOCK))
      await writeUnderLocks(redis, table, batch, results, { takesBack: !essentialOnly });
  }
  const ordered = changes.map((change) => results.get(change) ?? CHANGED);
  await confirm?.(appliedPositions(ordered));
  return ordered;
}

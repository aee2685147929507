import { inBatches } from '../../../shared/batches.ts';
import { msg } from '../../../shared/messages/message.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from '../compare/comparison.ts';
import type { Compared } from '../compare/scan.ts';

const REASON = msg('repair.sqlTakesKeySpelled');

/**
 * Row `abc` has no key of its own, but while `user:ABC` exists it is not gone from Redis and must not be deleted. So rows
 * without a key wait until every key has been seen, and such a row is then as unreadable as its key.
 */
export async function* sparingRespelledRows(
  { table, pace }: BoundMapping,
  batches: AsyncIterable<Compared>,
): AsyncGenerator<Compared> {
  if (!table.idColumns.some((column) => kindOf(column) === 'text')) return yield* batches;
  const keyless: Comparison[] = [];
  const taken = new Set<string>();
  for await (const { comparisons, progress } of batches) {
    for (const comparison of comparisons) {
      if (comparison.status === 'onlySql') keyless.push(comparison);
      if (comparison.takenFor) taken.add(table.idText(comparison.takenFor));
    }
    yield { comparisons: comparisons.filter(({ status }) => status !== 'onlySql'), progress };
  }
  const spared = (comparison: Comparison): Comparison =>
    taken.has(table.idText(comparison.id ?? [])) ? { ...comparison, status: 'unreadable', reason: REASON } : comparison;
  for (const batch of inBatches(keyless, pace.batchSize)) yield { comparisons: batch.map(spared), progress: 0.99 };
}

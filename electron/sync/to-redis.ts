import { inBatches, itemAt } from '../../shared/batches.ts';
import { compareRecords } from '../compare/compare-records.ts';
import type { Comparison } from '../compare/comparison.ts';
import { scanRecords } from '../compare/scan.ts';
import { Planner } from '../repair/planner.ts';
import { reconcilePolicy } from '../repair/policy.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import type { Dirty } from './backlog.ts';
import type { Care, Destination, Result, Suspect } from './destination.ts';
import { carryOut } from './results.ts';

const LANE_SIZE = 334;

/** Keeps a cache or mirror in step with its table, by the rules of a manual reconcile. */
export function redisDestination(bound: BoundMapping): Destination {
  const planner = new Planner(bound);
  const policy = reconcilePolicy(bound.mapping);
  const isSuspect = ({ status }: Comparison) =>
    status === 'different' ||
    status === 'onlyRedis' ||
    status === 'unreadable' ||
    (status === 'onlySql' && policy.creates);

  async function convergePart(batch: Dirty[], journal: Care['journal']): Promise<Result[]> {
    const refs = batch.map(({ ref }) => ref);
    // A plain read could still show the row as it was before the commit that the feed reported.
    const comparisons = await compareRecords(bound, refs, { lock: true, ttls: journal ? undefined : 'forWriting' });
    const planned = await planner.plan(comparisons, () => policy);
    const decisions = planned.map(({ change, problem }, index) => ({
      change,
      failure: problem?.reason,
      again: itemAt(comparisons, index).status === 'busy',
    }));
    return carryOut(bound, decisions, { journal });
  }

  return {
    async *inspect({ signal, forecasts }) {
      for await (const { comparisons, progress } of scanRecords(bound, {
        rows: policy.creates,
        keys: true,
        signal,
        ttls: forecasts ? undefined : 'none',
      })) {
        const found = comparisons.filter(isSuspect);
        const planned = forecasts ? await planner.plan(found, () => policy, signal) : [];
        const suspects = found.map(({ ref, status }, index): Suspect => {
          const { change, problem } = planned[index] ?? {};
          return { ref, causes: 0, orphan: status === 'onlyRedis', change: change?.view, failure: problem?.reason };
        });
        const records = comparisons.filter(({ status }) => status !== 'skipped').length;
        yield { suspects, records, inRedis: comparisons.filter(({ stored }) => stored !== null).length, progress };
      }
    },

    async converge(batch, { journal }) {
      // Parts of a batch go side by side, so that Keyrow works on one while the servers work on another.
      const parts = inBatches(batch, journal ? batch.length : LANE_SIZE).map((part) => convergePart(part, journal));
      await Promise.allSettled(parts);
      return (await Promise.all(parts)).flat();
    },
  };
}

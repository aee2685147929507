import { itemAt } from '../../shared/batches.ts';
import { compareRecords } from '../compare/compare-records.ts';
import type { Comparison } from '../compare/comparison.ts';
import { scanRecords } from '../compare/scan.ts';
import { Planner } from '../repair/planner.ts';
import { reconcilePolicy } from '../repair/policy.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import type { Dirty } from './backlog.ts';
import type { Destination, Suspect } from './destination.ts';
import { carryOut, type Decision } from './results.ts';

/** Keeps a cache or mirror in step with its table, by the rules of a manual reconcile. */
export function redisDestination(bound: BoundMapping): Destination {
  const planner = new Planner(bound);
  const policy = reconcilePolicy(bound.mapping);
  const isSuspect = ({ status }: Comparison) =>
    status === 'different' ||
    status === 'onlyRedis' ||
    status === 'unreadable' ||
    (status === 'onlySql' && policy.creates);

  /** Apart from writing, so that the decoded records can be collected meanwhile. */
  async function decide(batch: Dirty[], isJournalled: boolean): Promise<Decision[]> {
    const refs = batch.map(({ ref }) => ref);
    // A plain read could still show the row as it was before the commit that the feed reported.
    const comparisons = await compareRecords(bound, refs, {
      lock: true,
      ttls: isJournalled ? undefined : 'forWriting',
    });
    const planned = await planner.plan(comparisons, () => policy);
    return planned.map(({ change, problem }, index) => ({
      change,
      failure: problem?.reason,
      again: itemAt(comparisons, index).status === 'busy',
    }));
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

    converge: async (batch, { journal }) => carryOut(bound, await decide(batch, !!journal), { journal }),
  };
}

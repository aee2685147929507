import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { scanRecords } from '../../pipeline/compare/scan.ts';
import { Planner } from '../../pipeline/repair/planner.ts';
import { reconcilePolicy } from '../../pipeline/repair/policy.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Destination, DriftCandidate, Result, WriteContext } from './destination.ts';
import { compareReported, foldedRecords } from './reported-records.ts';
import { carryOut, type Decision } from './results.ts';

const MOST_ROUNDS = 3;

const merged = (first: Result, second: Result): Result => ({
  action: first.action ?? second.action,
  again: first.again || second.again,
  failure: first.failure ?? second.failure,
});

/** Keeps a cache or mirror in step with its table, by the rules of a manual reconcile. */
export function redisDestination(bound: BoundMapping): Destination {
  const planner = new Planner(bound);
  const policy = reconcilePolicy(bound.mapping);
  const isSuspect = ({ status }: Comparison) =>
    status === 'different' ||
    status === 'onlyRedis' ||
    status === 'unreadable' ||
    (status === 'onlySql' && policy.creates);

  /** Kafka's producer may be ahead of a replica, and a key that equals its row there may be stale all the same. */
  const mayLag = bound.onReplica && bound.mapping.settings.sync?.feed === 'kafka';
  function asStale(comparison: Comparison): Comparison {
    const { status, stored, opened } = comparison;
    if (status !== 'equal' || stored === null) return comparison;
    return { ...comparison, status: 'different', opened: opened ?? bound.mapping.shape.open(stored) };
  }

  /** Apart from writing, so that the decoded records can be collected meanwhile. */
  async function decide(refs: RecordRef[], isJournalled: boolean, distrusted?: Set<RecordRef>): Promise<Decision[]> {
    const comparisons = await compareReported(bound, refs, isJournalled ? undefined : 'forWriting');
    const planned = await planner.plan(
      comparisons.map((one) => (distrusted?.has(one.ref) ? asStale(one) : one)),
      () => policy,
    );
    return planned.map(({ change, problem }) => ({ change, failure: problem?.reason }));
  }

  /**
   * No row is locked, so one may change between the read and the write, and the key then holds what the row held a
   * moment ago. Where the engine hears every change, that one brings the record round again. Elsewhere what was written
   * is read again here. A row that changes in every round is left a moment behind, for its next change to make up.
   */
  async function write(
    refs: RecordRef[],
    context: WriteContext,
    rounds: number,
    distrusted?: Set<RecordRef>,
  ): Promise<Result[]> {
    const { journal } = context;
    const decisions = await decide(refs, !!journal, distrusted);
    const results = await carryOut(bound, decisions, { journal });
    const unproven = [...refs.keys()].filter((at) => results[at]?.action && decisions[at]?.change?.basis?.essential);
    if (unproven.length === 0 || rounds === 1 || (await context.hearsEveryChange())) return results;
    const later = await write(
      unproven.map((at) => itemAt(refs, at)),
      context,
      rounds - 1,
    );
    for (const [index, at] of unproven.entries()) results[at] = merged(itemAt(results, at), itemAt(later, index));
    return results;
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
        const suspects = found.map(({ ref, status }, index): DriftCandidate => {
          const { change, problem } = planned[index] ?? {};
          return { ref, causes: 0, orphan: status === 'onlyRedis', change: change?.view, failure: problem?.reason };
        });
        const records = comparisons.filter(({ status }) => status !== 'skipped').length;
        yield { suspects, records, inRedis: comparisons.filter(({ stored }) => stored !== null).length, progress };
      }
    },

    async converge(batch, context) {
      const refs = batch.map(({ ref }) => ref);
      const folded = await foldedRecords(bound, refs);
      const distrusted = new Set(mayLag ? batch.filter(({ retry }) => !retry).map(({ ref }) => ref) : []);
      const results = await write([...refs, ...folded.map(({ ref }) => ref)], context, MOST_ROUNDS, distrusted);
      for (const [index, result] of results.splice(refs.length).entries()) {
        const { position } = itemAt(folded, index);
        results[position] = merged(itemAt(results, position), result);
      }
      return results;
    },
  };
}

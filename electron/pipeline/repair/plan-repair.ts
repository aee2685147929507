import { inBatches } from '../../../shared/batches.ts';
import { connected } from '../../../shared/dialect.ts';
import type { PlannedChoice } from '../../../shared/engines.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { capacityProblem } from '../../stores/sql/capacity.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Comparison } from '../compare/comparison.ts';
import { type Compared, scanRecords, scanRefs } from '../compare/scan.ts';
import { findDrift } from '../compare/settle.ts';
import { problemWith } from './naming.ts';
import { Plan, type Planning } from './plan.ts';
import { Planner } from './planner.ts';
import { copyPolicy, type Policy, reconcilePolicy } from './policy.ts';
import { assertWritable, massRemoval } from './rules.ts';
import { warnOfSideEffects } from './side-effect-warnings.ts';

const REASON = msg('repair.keySpelledDifferently');

/**
 * Row `abc` has no key of its own, but while `user:ABC` exists it is not gone from Redis and must not be deleted. So rows
 * without a key wait until every key has been seen, and such a row is then as unreadable as its key.
 */
async function* sparingRespelledRows(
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

interface Scope {
  /** Without them, the whole mapping. */
  refs?: RecordRef[];
  signal?: AbortSignal;
}

/** Force is for two primaries that copy each other, which look the same from here. */
const ON_REPLICA = msg('repair.sqlServerReplica');
const sideName = (side: Side) => (side === 'sql' ? connected.sqlName : 'Redis');

/** Fills a plan. `explain` gives the reason for a record that needs saying although nothing is planned for it. */
async function* fill(
  plan: Plan,
  bound: BoundMapping,
  batches: AsyncIterable<Compared>,
  {
    policy,
    explain,
    signal,
  }: { policy: Policy; explain(comparison: Comparison): Message | false; signal?: AbortSignal },
): Planning {
  const planner = new Planner(bound);
  const lacking = policy.to === 'redis' ? 'onlyRedis' : 'onlySql';
  let removals = 0;
  let total = 0;
  for await (const { comparisons, progress } of batches) {
    const planned = await planner.plan(comparisons, () => policy, signal);
    for (const [index, comparison] of comparisons.entries()) {
      const { change, problem } = planned[index] ?? {};
      if ((policy.to === 'redis' ? comparison.stored : comparison.row) !== null) total++;
      if (change && comparison.status === lacking) removals++;
      const unfit = change?.side === 'sql' && capacityProblem(bound.table, change.forward);
      if (unfit) plan.leave(problemWith(bound, comparison.ref, 'failed', unfit).problem);
      else if (change) plan.add(change);
      if (problem) plan.leave(problem);
      const reason = !change && !problem && explain(comparison);
      if (reason) plan.leave(problemWith(bound, comparison.ref, 'skipped', reason).problem);
    }
    yield progress;
  }
  const tooMany = massRemoval(policy.to, removals, total);
  if (tooMany) plan.needsForce.push(tooMany);
  if (policy.to === 'sql' && bound.onReplica && plan.changes.length > 0) plan.needsForce.push(ON_REPLICA);
  await warnOfSideEffects(plan, signal);
  return plan;
}

/** Plans the repair of drift, from the side that is the truth. */
export async function* planReconcile(
  workspace: Workspace,
  bound: BoundMapping,
  { refs, signal, deletes, settleMs }: Scope & { deletes?: boolean; settleMs?: number } = {},
): Planning {
  const policy = reconcilePolicy(bound.mapping, deletes);
  await assertWritable(workspace, bound, policy.to);
  const plan = new Plan(workspace, msg('repair.reconcile', { mapping: bound.mapping.name }), { table: bound.table });
  const explain = ({ status }: Comparison) =>
    status === 'onlySql' && policy.to === 'sql' && msg('repair.noRedisRecord');
  const drift = findDrift(bound, { refs, settleMs, signal });
  const batches = policy.to === 'sql' && policy.removes ? sparingRespelledRows(bound, drift) : drift;
  return yield* fill(plan, bound, batches, { policy, explain, signal });
}

/** Plans a copy to one side that removes no record. */
export async function* planCopy(
  workspace: Workspace,
  bound: BoundMapping,
  to: Side,
  { refs, signal }: Scope = {},
): Planning {
  const { name, settings } = bound.mapping;
  await assertWritable(workspace, bound, to);
  if (settings.counters === 'drain') {
    const reason = msg('repair.amountsAndTotals');
    throw new KeyrowError('refused', msg('repair.mappingDrainsCounters', { name, reason }));
  }
  const plan = new Plan(workspace, msg('keys.copyTo', { key: name, to: sideName(to) }), { table: bound.table });
  const source = msg(to === 'redis' ? 'repair.row' : 'repair.redisRecord');
  const explain = ({ status }: Comparison) =>
    refs !== undefined &&
    ['absent', 'skipped', to === 'redis' ? 'onlyRedis' : 'onlySql'].includes(status) &&
    msg('repair.nothingToCopy', { source });
  const batches = refs
    ? scanRefs(bound, refs, { signal })
    : scanRecords(bound, { rows: to === 'redis', keys: to === 'sql', signal });
  yield* fill(plan, bound, batches, { policy: copyPolicy(to), explain, signal });
  if (to === settings.truth && plan.changes.length > 0) {
    plan.needsForce.push(msg('repair.wouldOverwriteTruth', { sideNames: sideName(to), name }));
  }
  return plan;
}

/** Plans what a person chose for parked records: to make their keys agree with their rows, or to delete rows that have no key. */
export async function* planChoice(
  workspace: Workspace,
  bound: BoundMapping,
  choice: PlannedChoice,
  { refs = [], signal }: Scope,
): Planning {
  const { name } = bound.mapping;
  const to = choice === 'keepSql' ? 'redis' : 'sql';
  await assertWritable(workspace, bound, to);
  const title =
    to === 'redis'
      ? msg('keys.copyTo', { key: name, to: sideName(to) })
      : msg('repair.deleteRowsWithoutKeys', { name });
  const plan = new Plan(workspace, title, { table: bound.table });
  async function* batches(): AsyncGenerator<Compared> {
    for await (const { comparisons, progress } of scanRefs(bound, refs, { signal })) {
      yield { comparisons: comparisons.filter(({ status }) => to === 'redis' || status === 'onlySql'), progress };
    }
  }
  return yield* fill(plan, bound, batches(), {
    policy: { ...copyPolicy(to), removes: true },
    explain: () => false,
    signal,
  });
}

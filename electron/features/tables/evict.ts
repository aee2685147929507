import type { RowId } from '../../../shared/api/tables.ts';
import { hasCode } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import type { RedisChange } from '../../pipeline/history/change.ts';
import { noteFieldExpiries } from '../../pipeline/history/record-change.ts';
import { problemWith } from '../../pipeline/repair/naming.ts';
import { Plan, type Planning } from '../../pipeline/repair/plan.ts';
import type { Planned } from '../../pipeline/repair/policy.ts';
import { assertWritable } from '../../pipeline/repair/rules.ts';
import { keepingSpringIndexes } from '../../pipeline/repair/spring-indexes.ts';
import { evictionOf, whyNotEvicted } from '../../pipeline/repair/to-redis.ts';
import { type BoundMapping, bindMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { readersOf } from './readers.ts';
import { type BrowsedTable, cellsOf } from './rows.ts';
import { MappingSearch } from './search.ts';

/** Plain data, which needs no mapping beside it, since a plan keeps only one. Evicting a copy needs no lock on its row. */
const standingAlone = ({ view, forward, backward }: RedisChange): RedisChange => ({
  side: 'redis',
  view: { ...view },
  forward,
  backward,
});

async function refusalOf(workspace: Workspace, bound: BoundMapping): Promise<Message | undefined> {
  try {
    await assertWritable(workspace, bound, 'redis');
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'refused')) throw error;
    return error.wording;
  }
}

async function addEvictions(plan: Plan, bound: BoundMapping, comparisons: Comparison[], refusal?: Message) {
  const planned = comparisons.map((comparison): Planned => {
    const reason = refusal ?? whyNotEvicted(bound.mapping, comparison);
    return reason ? problemWith(bound, comparison.ref, 'skipped', reason) : { change: evictionOf(bound, comparison) };
  });
  await noteFieldExpiries(
    bound.redis,
    planned.flatMap(({ change }) => (change?.side === 'redis' ? change : [])),
  );
  for (const { change, problem } of await keepingSpringIndexes(bound, planned)) {
    if (change?.side === 'redis') plan.add(standingAlone(change));
    if (problem) plan.leave(problem);
  }
}

/** Plans to evict every record that holds a row, stale or not, in all mappings. What must stay is named with its reason. */
export async function* planEviction(
  workspace: Workspace,
  table: BrowsedTable,
  id: RowId,
  signal?: AbortSignal,
): Planning {
  const row = await table.row(id, signal);
  const plan = new Plan(workspace, msg('tables.evictRow', { row: table.nameOf(row) }));
  const { searchable, gaps } = await readersOf(workspace, table.info, bindMapping);
  plan.warnings.push(...gaps);
  for (const [at, bound] of searchable.entries()) {
    const refusal = await refusalOf(workspace, bound);
    const search = new MappingSearch(bound, table.info, [cellsOf(table.info, row)], { skipsSettling: true, signal });
    for await (const { hits, progress } of search.run()) {
      const existing = hits.map(({ comparison }) => comparison).filter(({ status }) => status !== 'onlySql');
      await addEvictions(plan, bound, existing, refusal);
      yield (at + progress) / searchable.length;
    }
    plan.warnings.push(...search.gaps);
  }
  return plan;
}

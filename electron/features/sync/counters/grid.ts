import type { CounterGrid } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type RecordRef, refId } from '../../../../shared/findings.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { showCell, showSlot } from '../../../model/mapping/shown.ts';
import { compareRecords } from '../../../pipeline/compare/compare-records.ts';
import type { Comparison } from '../../../pipeline/compare/comparison.ts';
import { listRecords } from '../../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import { labelOf } from '../results.ts';
import { countersOf, isCounter } from './amounts.ts';

const LINES = 100;
const byId = new Intl.Collator('en', { numeric: true });

/** The records with the highest ids on either side: one more than is shown, if there are more. */
async function latestRefs({ redis, layout, mapping: { identity }, table }: BoundMapping, signal?: AbortSignal) {
  let latest = new Map<string, { ref: RecordRef; order: string }>();
  const keep = (refs: RecordRef[]) => {
    for (const ref of refs) {
      const [id] = identity.idsOf(ref);
      if (id) latest.set(refId(ref), { ref, order: id.join(' ') });
    }
    latest = new Map([...latest].sort(([, a], [, b]) => byId.compare(b.order, a.order)).slice(0, LINES + 1));
  };
  keep((await table.latestIds(LINES + 1)).flatMap((id) => identity.refOf(id) ?? []));
  for await (const { refs } of listRecords(redis, layout, identity, signal)) if (refs.length > 0) keep(refs);
  return [...latest.values()].map(({ ref }) => ref);
}

function statusOf(bound: BoundMapping, comparison: Comparison, today: string): CounterGrid['lines'][number]['status'] {
  const { mapping } = bound;
  const { status, row, id = [] } = comparison;
  const counters = countersOf(bound, comparison);
  if (status === 'unreadable') return 'unreadable';
  if (counters.some(([binding, slot]) => mapping.isBelowTotal(binding, slot, row?.[binding.position] ?? null)))
    return 'below';
  if (mapping.settings.counters === 'drain' ? counters.length === 0 : status === 'equal') return 'saved';
  const isToday = id.some((cell) => cell.replaceAll('-', '') === today);
  return isToday && mapping.settings.sync?.feed === 'schedule' ? 'notDue' : 'pending';
}

/** A counter mapping's latest records, Redis beside their rows. */
export async function counterGrid(bound: BoundMapping, signal?: AbortSignal): Promise<CounterGrid> {
  const { name, settings, bindings, zone } = bound.mapping;
  if (!settings.counters) throw new KeyrowError('invalid', msg('sync.mappingHasNoCounters', { name }));
  const columns = bindings.all.filter(isCounter);
  const today = new Date(zone.toWall(Date.now() / 1000) * 1000).toISOString().slice(0, 10).replaceAll('-', '');
  const refs = await latestRefs(bound, signal);
  const comparisons = await compareRecords(bound, refs.slice(0, LINES), { signal });
  const lines = comparisons.map((comparison) => {
    const { ref, row } = comparison;
    const slots = new Map(countersOf(bound, comparison));
    return {
      label: labelOf(bound, ref),
      status: statusOf(bound, comparison, today),
      cells: columns.map((binding) => ({
        redis: showSlot(slots.get(binding)),
        sql: row ? showCell(binding, row[binding.position]) : undefined,
      })),
    };
  });
  return {
    mode: settings.counters,
    columns: columns.map(({ column }) => column.name),
    lines,
    truncated: refs.length > LINES,
  };
}

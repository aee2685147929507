import { showBytes } from '../../../shared/bytes.ts';
import type { Shown } from '../../../shared/findings.ts';
import type { Moment } from '../../../shared/watch.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { fieldName, showCell, showSlot } from '../../model/mapping/shown.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { isWrite } from './key-effects.ts';
import type { ColumnChange, LoggedValue, Stamp } from './listening/messages.ts';
import type { EventLog } from './recent-events.ts';

const SHOWN_LENGTH = 80;
const SHOWN_COLUMNS = 6;

/** A copy, since a slice would keep the whole value in memory. */
const short = (value: Shown | undefined) =>
  value && value.length > SHOWN_LENGTH ? `${[...value.slice(0, SHOWN_LENGTH)].join('')}…` : value;

function show(binding: Binding | undefined, value: LoggedValue | undefined): Shown | undefined {
  if (!value?.cell) return value?.cell;
  return short(binding && value.exact ? showCell(binding, value.cell) : showBytes(value.cell));
}

/** A time stamp that the server keeps is left out beside the change that moved it. */
function telling<Item>(items: Item[], bindingOf: (item: Item) => Binding | undefined): Item[] {
  const chosen = items.filter((item) => !bindingOf(item)?.column.stampedOnUpdate);
  return (chosen.length > 0 ? chosen : items).slice(0, SHOWN_COLUMNS);
}

/** Both stores' events on one axis. With a `stale` comparison, the last write shows what it left behind. */
export function timelineOf(
  { bindings }: Mapping,
  { keys, rows }: Pick<EventLog, 'keys' | 'rows'>,
  stale?: Comparison,
  decisive?: Stamp,
): Moment[] {
  const lastWrite = stale?.ref.member === undefined ? keys.findLast(isWrite) : undefined;
  const readBack =
    stale &&
    telling(stale.differences, (binding) => binding).map((binding) => {
      const slot = stale.opened?.slots.get(binding);
      return { field: fieldName(binding, slot), value: short(showSlot(slot)) };
    });
  const bindingOf = (change: ColumnChange) => bindings.all.find(({ column }) => column.name === change.column);
  const placed = (step: Stamp) => ({ at: step.at, decisive: step === decisive });
  return [
    ...keys.map((step): Moment => {
      return { side: 'redis', event: step.event, readBack: step === lastWrite ? readBack : undefined, ...placed(step) };
    }),
    ...rows.map((step): Moment => {
      const changes = telling(step.kind === 'update' ? step.changes : [], bindingOf).map((change) => {
        const binding = step.related ? undefined : bindingOf(change);
        return { column: change.column, before: show(binding, change.before), after: show(binding, change.after) };
      });
      return { side: 'sql', kind: step.kind, related: step.related, changes, ...placed(step) };
    }),
  ].sort((a, b) => a.at - b.at);
}

import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { startsOf } from '../../../pipeline/changes/changed-rows.ts';
import type { SeenChange } from '../../../pipeline/changes/seen-change.ts';
import type { RowImage } from '../../../pipeline/changes/table-events.ts';
import type { LoggedValue, TimedRowEvent, WatchedMapping } from './messages.ts';

const LONGEST_VALUE = 2048;

function valueIn(image: RowImage | undefined, column: ColumnInfo): LoggedValue | undefined {
  const cell = image?.cell(column);
  if (cell !== undefined) return { cell, exact: true };
  const spelled = image?.spelled(column.name);
  return typeof spelled === 'string' ? { cell: utf8(spelled), exact: false } : undefined;
}

const clipped = (value: LoggedValue | undefined): LoggedValue | undefined =>
  value?.cell && value.cell.length > LONGEST_VALUE
    ? { cell: value.cell.slice(0, LONGEST_VALUE) as Bytes, exact: false }
    : value;

/** What a timeline needs of a row change, as plain data: once for each place that the mapping has for the row. */
export function timedRows(change: SeenChange, interest: WatchedMapping, earliest: number): TimedRowEvent[] {
  const { kind, before, after, at, table } = change;
  return change.dependencies.flatMap(({ route, columns, selectors, isOwn }): TimedRowEvent[] => {
    // Cells that are not certain come with a gap of their own.
    const [was, is] = (route && startsOf(route, kind, change)) ?? [];
    const stays = was?.every((cell, part) => cell === is?.[part]);
    const changes = (interest.columns ?? columns).flatMap((column) => {
      const [old, now] = [valueIn(before, column), valueIn(after, column)];
      return stays && old?.cell === now?.cell ? [] : { column: column.name, before: clipped(old), after: clipped(now) };
    });
    const regroups = selectors.flatMap(({ columns, tables }) =>
      !stays || columns.some(({ name }) => changes.some(({ column }) => column === name)) ? tables : [],
    );
    const row: TimedRowEvent = { kind, ids: [was, is], changes, regroups, at, earliest };
    if (isOwn) return [row];
    const id = (table.uniqueKeys[0] ?? []).map((name) => [name, (after ?? before)?.spelled(name)].join('='));
    const related = { table: table.name, row: id.join(', ') };
    return changes.length > 0 || !stays ? [{ ...row, related, steps: route?.steps }] : [];
  });
}

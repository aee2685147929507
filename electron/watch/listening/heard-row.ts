import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import type { SeenChange } from '../../sources/seen-change.ts';
import type { RowImage } from '../../sources/table-events.ts';
import type { HeardRow, Interest, LoggedValue } from './messages.ts';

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

/** What a timeline needs of a row change, as plain data. */
export function heardRow({ kind, before, after, at }: SeenChange, interest: Interest, earliest: number): HeardRow {
  // An id that is not certain comes with a gap of its own, and a NULL in its place names no record.
  const idIn = (image: RowImage | undefined) => image && interest.idColumns.map((column) => image.cell(column) ?? null);
  const [was, is] = [idIn(before), idIn(after)];
  const stays = was?.every((cell, part) => cell === is?.[part]);
  const changes = interest.columns.flatMap((column) => {
    const [old, now] = [valueIn(before, column), valueIn(after, column)];
    return stays && old?.cell === now?.cell ? [] : { column: column.name, before: clipped(old), after: clipped(now) };
  });
  return { kind, ids: [was, is], changes, at, earliest };
}

import type { ColumnInfo } from '../../../shared/tables.ts';
import type { Route } from '../../model/mapping/dependencies.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { Cell } from '../../stores/sql/database.ts';
import type { RowImages, RowsEvent } from './table-events.ts';

/** False only where the log shows that the column kept its value. */
export function mayHaveChanged({ before, after }: RowImages, column: ColumnInfo): boolean {
  if (!before || !after) return true;
  const [was, is] = [before.cell(column), after.cell(column)];
  if (was !== undefined && is !== undefined) return was !== is;
  const spelled = before.spelled(column.name);
  if (spelled === undefined || spelled !== after.spelled(column.name)) return true;
  // Two such values may be spelled alike once they are decoded.
  return spelled !== null && /json|text|binary/.test(kindOf(column));
}

/** A row's cells where a route starts, before and after, as far as it existed. Undefined if one is not certain. */
export function startsOf({ start }: Route, kind: RowsEvent['kind'], { before, after }: RowImages) {
  if (kind !== 'insert' && !before && start.length > 0) return undefined;
  const starts = [before, after].map((image) => image && start.map((column) => image.cell(column)));
  return starts.some((cells) => cells?.includes(undefined)) ? undefined : (starts as (Cell[] | undefined)[]);
}

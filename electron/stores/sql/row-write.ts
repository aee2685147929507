import type { Bytes } from '../../../shared/bytes.ts';
import type { Cell } from './database.ts';
import type { Table } from './table.ts';

/** Some columns of a row, by name. */
export type RowCells = [column: string, cell: Cell][];

/** A write to one row, made only if the row is still as expected. */
export interface RowWrite {
  id: Bytes[];
  /** Null: there must be no row. */
  expect: RowCells | null;
  /** Null deletes the row. */
  set: RowCells | null;
  /** It puts back what the table once held, which may be something that strict mode refuses, such as a zero date. */
  restores?: boolean;
}

/** Whether the guard of a write holds for `row`, which `table` read for its id. */
export function isAsExpected(table: Table, { id, expect }: RowWrite, row: Cell[] | null): boolean {
  if (!row || !expect) return !row && !expect;
  return table.idText(row) === table.idText(id) && expect.every(([name, cell]) => row[table.positionOf(name)] === cell);
}

import type { Bytes } from '../../shared/bytes.ts';
import type { Cell } from './store.ts';

/** Some columns of a row, by name. */
export type RowImage = [column: string, cell: Cell][];

/** A write to one row, made only if the row is still as expected. */
export interface RowWrite {
  id: Bytes[];
  /** Null: there must be no row. */
  expect: RowImage | null;
  /** Null deletes the row. */
  set: RowImage | null;
}

import type { Shown } from './findings.ts';

/** Column names with their values, in the table's order. A column that the source left out is absent. */
export type ShownRow = [column: string, value: Shown][];

/** A change to one row, as the binary log or a Kafka message reported it. */
export interface RowChange {
  table: string;
  kind: 'insert' | 'update' | 'delete';
  /** Absent for an insert. */
  before?: ShownRow;
  /** Absent for a delete. */
  after?: ShownRow;
  /** When it reached Keyrow, in fractional epoch milliseconds. The log's own times are whole seconds. */
  at: number;
}

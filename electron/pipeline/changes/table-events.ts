import type { Shown } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { RowChange } from '../../../shared/row-change.ts';
import type { ColumnInfo, TableName } from '../../../shared/tables.ts';
import type { Cell } from '../../stores/sql/database.ts';

/** A row as a change log gave it. Values are decoded only when asked for. */
export interface RowImage {
  /** What reading the table would have given, or undefined if the column was left out or that is not certain. */
  cell(column: ColumnInfo): Cell | undefined;
  /** The value as the log spelled it, or undefined if the column was left out. */
  spelled(column: string): Shown | undefined;
}

export interface RowImages {
  before?: RowImage;
  after?: RowImage;
}

export interface RowsEvent extends TableName {
  type: 'rows';
  kind: RowChange['kind'];
  rows: RowImages[];
  /** Of each old row, only the primary key can be believed. */
  keyOnly?: true;
  /** When it arrived, in fractional epoch milliseconds. */
  at: number;
}

/** What the binary log and Kafka's change messages have in common. */
export type TableEvent =
  | RowsEvent
  | { type: 'statement'; database: string; text: string }
  /** Rows changed, and the log does not say which. Without `tables`, in any table. */
  | { type: 'opaque'; reason: Message; tables?: TableName[]; truncated?: true };

export function truncation(table: string, tables: TableName[] | undefined): TableEvent {
  return { type: 'opaque', reason: msg('changes.wasTruncated', { table }), tables, truncated: true };
}

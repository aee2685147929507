import type { AnyBinlogEvent, RowsEvent as LoggedRows, RowData } from '@vlasky/zongji';
import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import type { Shown } from '../../../../shared/findings.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo, TableName } from '../../../../shared/tables.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import type { Cell } from '../../../stores/sql/database.ts';
import { cellOfBytes, cellOfLabel, cellOfText } from '../cells.ts';
import type { RowImage, RowImages, RowsEvent, TableEvent } from '../table-events.ts';
import { is } from './boundaries.ts';

/** A row as the library decoded it: numbers, text (times in UTC) and buffers. */
class LoggedRow implements RowImage {
  readonly #values: RowData;

  constructor(values: RowData) {
    this.#values = values;
  }

  cell(column: ColumnInfo): Cell | undefined {
    const value = this.#values[column.name];
    if (value === null || value === undefined) return value;
    if (value instanceof Buffer) return bufferCell(value, column);
    const text = String(value);
    // MariaDB's address types, which the library spells as the server does.
    if (column.type.variant === 'other') return utf8(text);
    // The library splits the declaration at every comma, inside a label too.
    if (column.type.variant === 'enum')
      return column.type.labels?.join('').includes(',') ? undefined : cellOfLabel(text, column);
    if (column.charset === 'latin1' && kindOf(column) === 'text' && !text.includes('\ufffd')) return utf8(text);
    return cellOfText(column.type.kind === 'timestamp' ? `${text}Z` : text, column);
  }

  spelled(column: string): Shown | undefined {
    const value = this.#values[column];
    if (value === null || value === undefined) return value;
    if (value instanceof Buffer) return showBytes(value.toString('latin1') as Bytes);
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  }
}

function bufferCell(value: Buffer, column: ColumnInfo): Bytes | undefined {
  if (kindOf(column) === 'binary') return cellOfBytes(value.toString('latin1'), column);
  if (column.type.variant === 'bit') return utf8(String(BigInt(`0x${value.toString('hex')}`)));
  // Under `binlog_row_metadata=FULL`, MariaDB describes a UUID as plain bytes.
  if (column.type.variant === 'uuid')
    return utf8(value.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
  return undefined;
}

/** The library keeps these beside its rows, and has no types for them. */
type WithBitmaps = LoggedRows & { columns_present_bitmap?: Buffer; columns_present_bitmap2?: Buffer };

/** Under `binlog_row_image=MINIMAL` or `NOBLOB` the library gives null for a column that was left out. */
function leftOut(event: WithBitmaps, bitmap: Buffer | undefined): string[] {
  const columns = event.tableMap[event.tableId]?.columns ?? [];
  return columns.filter((_, at) => !((bitmap?.[at >> 3] ?? 0) & (1 << (at & 7)))).map(({ name }) => name);
}

/** A column that an update's second image leaves out kept its value. */
function image(values: RowData, absent: string[], earlier?: RowData): LoggedRow {
  for (const name of absent) values[name] = earlier?.[name];
  return new LoggedRow(values);
}

function rowsEvent(event: WithBitmaps, kind: RowsEvent['kind'], rows: RowImages[], at: number): RowsEvent {
  const { parentSchema = '', tableName = '' } = event.tableMap[event.tableId] ?? {};
  return { type: 'rows', database: parentSchema, table: tableName, kind, rows, at };
}

const absentFirst = (event: WithBitmaps) => leftOut(event, event.columns_present_bitmap);
const absentSecond = (event: WithBitmaps) => leftOut(event, event.columns_present_bitmap2);

/** `tables` are the watched ones that this transaction has named so far, and `at` is when it began to arrive. */
export function tableEventOf(
  event: AnyBinlogEvent,
  tables: Map<number, TableName>,
  at: number,
): TableEvent | undefined {
  if (is(event, 'UpdateRows')) {
    const [first, second] = [absentFirst(event), absentSecond(event)];
    const rows = event.rows.map(({ before, after }) => ({
      before: image(before, first),
      after: image(after, second, before),
    }));
    return rowsEvent(event, 'update', rows, at);
  }
  if (is(event, 'WriteRows')) {
    const absent = absentFirst(event);
    const rows = event.rows.map((row) => ({ after: image(row, absent) }));
    return rowsEvent(event, 'insert', rows, at);
  }
  if (is(event, 'DeleteRows')) {
    const absent = absentFirst(event);
    const rows = event.rows.map((row) => ({ before: image(row, absent) }));
    return rowsEvent(event, 'delete', rows, at);
  }
  if (is(event, 'Query')) return { type: 'statement', database: event.schema, text: event.query };
  if (is(event, 'TransactionPayload')) return { type: 'opaque', reason: msg('changes.transactionLoggedCompressed') };
  if (is(event, 'PartialUpdateRows')) {
    return { type: 'opaque', reason: msg('changes.partialJsonUpdate'), tables: [...tables.values()] };
  }
  // Such as LOAD DATA logged as a statement, or an incident. The server's stop event is the one without a body.
  if (is(event, 'Unknown') && event.size > 0) return { type: 'opaque', reason: msg('changes.changeLoggedWithoutRows') };
  return undefined;
}

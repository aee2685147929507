import type { RowData } from '@vlasky/zongji';
import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import type { Shown } from '../../../../shared/findings.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import type { Cell } from '../../../stores/sql/store.ts';
import { cellOfBytes, cellOfLabel, cellOfText } from '../cells.ts';
import type { RowImage } from '../table-events.ts';

/** A row as the library decoded it: numbers, text (times in UTC) and buffers. */
export class LoggedRow implements RowImage {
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

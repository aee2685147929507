import type { RowFilter, RowId, RowLink, RowPage, RowQuery, TableCell } from '../../../shared/api/tables.ts';
import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, escapeBytes, showBytes, unescapeBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { labelled, msg, sentence } from '../../../shared/messages/message.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import { isUuidColumn } from '../../model/mapping/types/kinds.ts';
import { Zone } from '../../model/mapping/zone.ts';
import { compareRecords } from '../../pipeline/compare/compare-records.ts';
import { browse, type ColumnTest, isComparable, rowKeyOf } from '../../stores/sql/browse.ts';
import { describeTable } from '../../stores/sql/catalog.ts';
import type { Cell, Database } from '../../stores/sql/database.ts';
import { type BoundMapping, zoneOf } from '../../workspace/mappings.ts';

/** Characters of a long value that are read when its row is opened. */
const ROW_LENGTH = 65_536;

/** A row's cells by their columns' names. Those that were cut are left out. */
export type Cells = ReadonlyMap<string, Cell>;

export const cellsOf = ({ columns }: TableInfo, row: TableCell[]): Cells =>
  new Map(row.flatMap(({ bytes, size }, at) => (size === undefined ? [[itemAt(columns, at).name, bytes]] : [])));

/** A table as people read and type its values: times are in the server's zone, and bytes are escaped. */
export class BrowsedTable {
  readonly info: TableInfo;
  readonly #sql: Database;
  readonly #zone: Zone;

  private constructor(sql: Database, info: TableInfo, zone: string) {
    this.#sql = sql;
    this.info = info;
    this.#zone = new Zone(zone);
  }

  static async open(sql: Database, name: string): Promise<BrowsedTable> {
    return new BrowsedTable(sql, ...(await Promise.all([describeTable(sql, name), zoneOf(sql)])));
  }

  async page({ filters, ...query }: RowQuery, signal?: AbortSignal): Promise<RowPage> {
    const tests = filters.map((filter) => this.#testOf(filter));
    const { rows, next } = await browse(this.#sql, this.info, { ...query, tests, signal });
    return { table: this.info, key: rowKeyOf(this.info).map(({ name }) => name), rows: this.#shown(rows), next };
  }

  async row(id: RowId, signal?: AbortSignal): Promise<TableCell[]> {
    const parts = id.map(([name, cell]) => ({ column: findColumn(this.info, name), cell }));
    const isUnique = this.info.uniqueKeys.some((key) =>
      key.every((name) => parts.some(({ column, cell }) => column.name === name && cell !== null)),
    );
    const tests = parts
      .filter(({ column }) => isUnique || isComparable(column))
      .map(({ column, cell }): ColumnTest => ({ column, test: cell === null ? 'null' : '=', cell: cell ?? utf8('') }));
    const isExact = (row: TableCell[]) =>
      parts.every(({ column, cell }) => row[this.info.columns.indexOf(column)]?.bytes === cell);
    for (let from: RowQuery['from'] = 0; from !== undefined; ) {
      const page = await browse(this.#sql, this.info, { tests, from, length: ROW_LENGTH, signal });
      const row = isUnique ? page.rows[0] : page.rows.find(isExact);
      if (row) return itemAt(this.#shown([row]), 0);
      from = page.next as RowQuery['from'];
    }
    throw new KeyrowError('conflict', msg('tables.rowGone', { table: this.info.name }));
  }

  /** Such as `orders (id = 7)`. */
  nameOf(row: TableCell[]): string {
    const parts = rowKeyOf(this.info).map((column) => {
      const { bytes, text } = itemAt(row, this.info.columns.indexOf(column));
      return `${column.name} = ${text ?? showBytes(bytes ?? utf8(''))}`;
    });
    return `${this.info.name} (${parts.join(', ') || '…'})`;
  }

  #shown(rows: TableCell[][]): TableCell[][] {
    const shows = this.info.columns.map((column) => showerOf(column, this.#zone));
    return rows.map((row) =>
      row.map((cell, at) => {
        if (cell.bytes === null) return cell;
        const text = itemAt(shows, at)(cell.bytes);
        return text === showBytes(cell.bytes) ? cell : { ...cell, text };
      }),
    );
  }

  #testOf({ column: name, test, text, cell }: RowFilter): ColumnTest {
    const column = findColumn(this.info, name);
    return { column, test, cell: cell ?? this.#typed(column, test, text) };
  }

  #typed(column: ColumnInfo, test: RowFilter['test'], text: string): Bytes {
    const { kind } = column.type;
    if (kind === 'binary' && !isUuidColumn(column)) return unescapeBytes(text);
    if (kind === 'text' || !/^[<=>]/.test(test)) return utf8(text);
    try {
      return columnType(column, this.#zone).toCell({ value: text.trim(), bare: true });
    } catch (cause) {
      if (!(cause instanceof KeyrowError)) throw cause;
      throw new KeyrowError('invalid', sentence(labelled(`${column.name} ${test} ${text}`, wordingOf(cause))), {
        cause,
      });
    }
  }
}

/** Bytes are shown as a filter takes them. A document stays as the server has it, since it may be cut. */
function showerOf(column: ColumnInfo, zone: Zone): (cell: Bytes) => string {
  const { kind } = column.type;
  if (kind === 'binary' && !isUuidColumn(column)) return escapeBytes;
  return kind === 'json' || kind === 'array' ? showBytes : columnType(column, zone).show;
}

export async function linkOf(bound: BoundMapping, ref: RecordRef, signal?: AbortSignal): Promise<RowLink> {
  const { name, table, identity, settings, zone } = bound.mapping;
  const ids = identity.idsOf(ref);
  // Where a key can be split in several ways, the rows decide.
  const id = (ids.length > 1 && (await compareRecords(bound, [ref], { signal }))[0]?.id) || ids[0];
  if (!id || settings.query || settings.rows === 'any') {
    throw new KeyrowError('invalid', msg('tables.namesNoRow', { name }));
  }
  const filters = identity.columns.map((column, at) => {
    const cell = itemAt(id, at);
    return { column: column.name, test: '=' as const, text: showerOf(column, zone)(cell), cell };
  });
  return {
    table: table.name,
    filters,
    row: settings.rows ? undefined : filters.map(({ column, cell }) => [column, cell]),
  };
}

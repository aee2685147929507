import { type Cursor, PAGE_ROWS, type RowFilter, type RowQuery, type TableCell } from '../../../shared/api/tables.ts';
import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import type { Cell, Database, Dialect } from './database.ts';
import { startingAt, tableExpression } from './expressions.ts';

/** Characters of a long value, or bytes of a binary one, that the server sends for a page. */
const PAGE_LENGTH = 256;
/** MySQL sorts a longer value by its start alone, which comparisons do not. */
const LONGEST_IN_ORDER = 255;
const MOST_TIE_BREAKERS = 16;

export interface ColumnTest {
  column: ColumnInfo;
  test: RowFilter['test'];
  cell: Bytes;
}

export interface BrowseOptions extends Omit<RowQuery, 'filters'> {
  tests: ColumnTest[];
  /** Of the start of a long value. */
  length?: number;
  signal?: AbortSignal;
}

/** The first unique key that every row has. */
export const rowKeyOf = ({ uniqueKeys, columns }: TableInfo): ColumnInfo[] =>
  uniqueKeys
    .map((names) => names.map((name) => columns.find((column) => column.name === name && !column.nullable)))
    .find((key) => key.every((column) => column !== undefined)) ?? [];

function mayExceed({ type }: ColumnInfo, length: number): boolean {
  if (!['text', 'binary', 'json', 'array'].includes(type.kind) || type.labels || type.variant === 'uuid') return false;
  return (type.length ?? type.maxBytes ?? Infinity) > length;
}

/** Whether a column equals the literal of its own cell, on every server and without an error. */
export const isComparable = ({ type }: ColumnInfo): boolean =>
  !['float', 'json', 'array', 'set'].includes(type.kind) &&
  type.variant !== 'other' &&
  (type.kind !== 'binary' || type.maxBytes !== undefined || type.name === 'bytea');

/** Whether comparing with a row's cell gives just the rows that are sorted after it. */
const canResume = (dialect: Dialect, column: ColumnInfo): boolean =>
  !column.nullable && isComparable(column) && !dialect.ordinal?.(column) && !dialect.beyond?.(column, '>', utf8('0'));

function conditionOf(dialect: Dialect, { column, test, cell }: ColumnTest): string {
  const name = dialect.name(column.name);
  if (test === 'null' || test === 'notNull') return `${name} IS ${test === 'null' ? '' : 'NOT '}NULL`;
  if (test === 'contains' || test === 'startsWith') {
    if (column.type.kind === 'binary') {
      return `POSITION(${dialect.literal(column, cell)} IN ${name}) ${test === 'contains' ? '> 0' : '= 1'}`;
    }
    const pattern = `${test === 'contains' ? '%' : ''}${cell.replace(/[!%_]/g, '!$&')}%` as Bytes;
    const literal = dialect.literal({ ...column, type: { name: 'text', kind: 'text' } }, pattern);
    return `${dialect.asText(column)} ${test === 'contains' ? dialect.looseLike : 'LIKE'} ${literal} ESCAPE '!'`;
  }
  if (test === '=' && !dialect.canHold(column, cell)) return 'FALSE';
  // A single-precision column holds only the nearest number that it can, which is not the one that was typed.
  if (column.type.kind === 'float' && column.type.bits === 32 && Number.isFinite(Math.fround(Number(cell)))) {
    return `${name} ${test} ${dialect.literal(column, utf8(Math.fround(Number(cell)).toExponential()))}`;
  }
  return `${name} ${test} ${dialect.literal(column, cell)}`;
}

/** The columns that order the rows, so that as far as possible no two tie. */
function orderOf(table: TableInfo, sorted: ColumnInfo | undefined): ColumnInfo[] {
  const key = rowKeyOf(table);
  if (!sorted) return key;
  const ties = key.length > 0 ? key : table.columns.filter(isComparable).slice(0, MOST_TIE_BREAKERS);
  return [...new Set([sorted, ...ties])];
}

function cutCell(column: ColumnInfo, bytes: Cell, size: Cell, length: number): TableCell {
  const isCut =
    bytes !== null && bytes.length > length && (column.type.kind === 'binary' || [...showBytes(bytes)].length > length);
  return isCut ? { bytes, size: Number(size) } : { bytes };
}

/**
 * One page of a table or view, in one statement that counts nothing. The next page starts at a row's key wherever the
 * order allows, so it costs the same anywhere in the table and misses no row when others come and go.
 */
export async function browse(
  sql: Database,
  table: TableInfo,
  { tests, sort, from, length = PAGE_LENGTH, signal }: BrowseOptions,
): Promise<{ rows: TableCell[][]; next?: Cursor }> {
  const { dialect } = sql;
  const key = rowKeyOf(table);
  const order = orderOf(table, sort && findColumn(table, sort.by));
  const resumes =
    key.length > 0 &&
    order.every(
      (column) => canResume(dialect, column) && (key.includes(column) || !mayExceed(column, LONGEST_IN_ORDER)),
    );
  const long = table.columns.filter((column) => !key.includes(column) && mayExceed(column, length));
  const whole = (column: ColumnInfo) =>
    column.type.kind === 'binary' ? dialect.name(column.name) : dialect.asText(column);
  const selected = [
    ...table.columns.map((column) =>
      long.includes(column) ? `SUBSTR(${whole(column)}, 1, ${length + 1})` : dialect.cell(column),
    ),
    ...long.map((column) => `OCTET_LENGTH(${whole(column)})`),
  ];
  const conditions = tests.map((test) => conditionOf(dialect, test));
  if (Array.isArray(from)) {
    const values = order.map((column, at) => dialect.literal(column, from[at] ?? null));
    conditions.push(startingAt(dialect, order, values, sort?.descending));
  }
  const sorting = order.map(({ name }) => `${dialect.name(name)}${sort?.descending ? ' DESC' : ''}`);
  const offset = typeof from === 'number' ? from : 0;
  const found = await sql.rows(
    `SELECT ${selected} FROM ${tableExpression(dialect, table)} WHERE ${conditions.join(' AND ') || 'TRUE'}
     ${order.length > 0 ? `ORDER BY ${sorting}` : ''} LIMIT ${PAGE_ROWS + 1} OFFSET ${offset}`,
    signal,
  );

  const [following] = found.splice(PAGE_ROWS);
  const sizeAt = table.columns.map((column) => long.indexOf(column));
  const rows = found.map((row) =>
    table.columns.map((column, at) => {
      const [bytes, place] = [itemAt(row, at), itemAt(sizeAt, at)];
      return place < 0 ? { bytes } : cutCell(column, bytes, itemAt(row, sizeAt.length + place), length);
    }),
  );
  if (!following) return { rows };
  const next = resumes ? order.map((column) => following[table.columns.indexOf(column)] as Bytes) : offset + PAGE_ROWS;
  return { rows, next };
}

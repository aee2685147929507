import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { QUERY_NAME } from '../../../shared/settings/mapping.ts';
import type { ColumnInfo, ForeignKey, TableInfo } from '../../../shared/tables.ts';
import { errnoOf } from './failures.ts';
import { isEnclosed, quoteName, quoteText, tableExpression } from './literals.ts';
import { parseType } from './mysql/column-types.ts';
import type { SqlStore } from './store.ts';

const NAMED_IN_ERRORS = 20;
const TABLE_ACCESS_DENIED = 1142;

/** Rows of `information_schema` and the like, as text. NULL is the empty string. */
export async function textRows(sql: SqlStore, statement: string): Promise<string[][]> {
  return (await sql.rows(statement)).map((row) => row.map((cell) => showBytes(cell ?? ('' as Bytes))));
}

function columnOf([name = '', declared = '', nullable, fillsIn, extra = '', charset, collation]: string[]): ColumnInfo {
  const generated = /(VIRTUAL|STORED|PERSISTENT) GENERATED|ROW (START|END)/i.test(extra);
  const autoIncrement = /auto_increment/i.test(extra);
  return {
    name,
    type: parseType(declared, collation),
    declared: declared.replace(/ \/\*.*\*\/$/, ''),
    nullable: nullable === 'YES',
    fillsIn: fillsIn === '1',
    generated,
    autoIncrement,
    stampedOnUpdate: /on update/i.test(extra),
    charset: charset || null,
    collation: collation || null,
  };
}

/** MariaDB stores `JSON` as binary-collated `LONGTEXT` with a check, which neither a view nor a grant on columns shows. */
async function markJsonColumns(sql: SqlStore, table: TableInfo): Promise<void> {
  const candidates = table.columns.filter(
    ({ type, collation }) => type.name === 'longtext' && collation?.endsWith('_bin'),
  );
  if (sql.flavor !== 'mariadb' || candidates.length === 0) return;
  const unseen = (error: unknown): string[][] => {
    if (errnoOf((error as Error).cause) !== TABLE_ACCESS_DENIED) throw error;
    return [];
  };
  const shown = table.isView ? [] : await textRows(sql, `SHOW CREATE TABLE ${quoteName(table.name)}`).catch(unseen);
  const definition = shown[0]?.[1];
  for (const column of candidates) {
    const checks = [quoteName(column.name), `"${column.name}"`].map((name) => `json_valid(${name})`);
    if (!definition || checks.some((check) => definition.includes(check)))
      Object.assign(column, { type: parseType('json'), declared: 'json' });
  }
}

async function describe(sql: SqlStore, name?: string): Promise<TableInfo[]> {
  const where = `WHERE TABLE_SCHEMA = DATABASE()${name === undefined ? '' : ` AND TABLE_NAME = ${quoteText(name)}`}`;
  const [tableRows, columnRows, indexRows] = await Promise.all([
    textRows(
      sql,
      `SELECT TABLE_NAME, TABLE_TYPE, TABLE_ROWS, (SELECT e.TRANSACTIONS FROM information_schema.ENGINES e WHERE e.ENGINE = t.ENGINE)
       FROM information_schema.TABLES t ${where} ORDER BY TABLE_NAME`,
    ),
    textRows(
      sql,
      `SELECT TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT NOT IN ('NULL', '0'), EXTRA,
       CHARACTER_SET_NAME, COLLATION_NAME FROM information_schema.COLUMNS ${where} ORDER BY ORDINAL_POSITION`,
    ),
    textRows(
      sql,
      `SELECT TABLE_NAME, INDEX_NAME, COLUMN_NAME FROM information_schema.STATISTICS ${where} AND NON_UNIQUE = 0
       ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX`,
    ),
  ]);

  const tables = new Map<string | undefined, TableInfo>();
  for (const [tableName = '', type, rows, transactions] of tableRows) {
    const facts = { isView: type === 'VIEW', transactional: transactions === 'YES', estimatedRows: Number(rows) };
    tables.set(tableName, { name: tableName, ...facts, columns: [], uniqueKeys: [] });
  }
  for (const [tableName, ...column] of columnRows) tables.get(tableName)?.columns.push(columnOf(column));
  const indexes = new Map<string, string[]>();
  for (const [tableName, index, column = ''] of indexRows) {
    const id = JSON.stringify([tableName, index]);
    const columns = indexes.get(id) ?? [];
    if (columns.push(column) === 1) tables.get(tableName)?.uniqueKeys.push(columns);
    indexes.set(id, columns);
  }
  for (const table of tables.values()) {
    // An index on an expression has no column name there.
    table.uniqueKeys = table.uniqueKeys.filter((columns) => !columns.includes(''));
    await markJsonColumns(sql, table);
  }
  return [...tables.values()];
}

/** The user's tables and views, without Keyrow's own. */
export const listTables = async (sql: SqlStore): Promise<TableInfo[]> =>
  (await describe(sql)).filter((table) => !table.name.startsWith('keyrow_'));

export async function describeTable(sql: SqlStore, name: string): Promise<TableInfo> {
  const found = await describe(sql, name);
  const table = found.find((candidate) => candidate.name === name) ?? found[0];
  if (table) return table;
  const names = (await listTables(sql)).map((other) => other.name);
  const listed = `${names.slice(0, NAMED_IN_ERRORS).join(', ')}${names.length > NAMED_IN_ERRORS ? ' and more' : ''}`;
  const hint = names.length > 0 ? `It sees ${listed}.` : 'It sees no tables there.';
  throw new KeyrowError('invalid', `${sql.database} has no table "${name}" that this account may read. ${hint}`);
}

/** A query, as the view that it would make. Sessions that read are `READ ONLY`, so no function in it can write either. */
export async function describeQuery(sql: SqlStore, text: string): Promise<TableInfo> {
  const query = text.trim().replace(/\s*;$/, '');
  if (!/^[\s(]*(SELECT|WITH)\b/i.test(query) || !isEnclosed(query)) {
    throw new KeyrowError(
      'invalid',
      'query must be one SELECT that only reads, with matching quotes and brackets and no comment, lock or INTO.',
    );
  }
  const view = { name: QUERY_NAME, query, isView: true, transactional: false, estimatedRows: 0, uniqueKeys: [] };
  return { ...view, columns: await sql.resultColumns(`SELECT * FROM ${tableExpression(view)} LIMIT 0`) };
}

/** Those that are declared, within the database. */
export async function listForeignKeys(sql: SqlStore): Promise<ForeignKey[]> {
  const rows = await textRows(
    sql,
    `SELECT TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
     FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = DATABASE() AND REFERENCED_TABLE_SCHEMA = DATABASE()
     ORDER BY ORDINAL_POSITION`,
  );
  return Array.from(groupBy(rows, (row) => JSON.stringify(row.slice(0, 2))).values(), (parts) => ({
    table: parts[0]?.[0] ?? '',
    columns: parts.map((part) => part[2] ?? ''),
    parent: parts[0]?.[3] ?? '',
    parentColumns: parts.map((part) => part[4] ?? ''),
  }));
}

export const addIndexStatement = (table: TableInfo, columns: ColumnInfo[]): string =>
  `ALTER TABLE ${quoteName(table.name)} ADD INDEX (${columns.map(({ name }) => quoteName(name)).join(', ')});`;

/** The columns that some index starts with, in one table or in all. */
export async function indexedColumns(sql: SqlStore, table?: string): Promise<{ table: string; column: string }[]> {
  const rows = await textRows(
    sql,
    `SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = DATABASE() AND SEQ_IN_INDEX = 1
     ${table === undefined ? '' : `AND TABLE_NAME = ${quoteText(table)}`}`,
  );
  return rows.map(([name = '', column = '']) => ({ table: name, column }));
}

export const isIndexed = async (sql: SqlStore, table: TableInfo, { name }: ColumnInfo): Promise<boolean> =>
  (await indexedColumns(sql, table.name)).some(({ column }) => column === name);

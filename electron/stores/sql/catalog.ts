import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { QUERY_NAME } from '../../../shared/settings/mapping.ts';
import type { ColumnInfo, TableInfo, TableName } from '../../../shared/tables.ts';
import type { Connections, Database } from './database.ts';
import { isEnclosed, tableExpression } from './expressions.ts';

const NAMED_IN_ERRORS = 20;

/** Rows of `information_schema` and the like, as text. NULL is the empty string. */
export async function textRows(sql: Pick<Connections, 'rows'>, statement: string): Promise<string[][]> {
  return (await sql.rows(statement)).map((row) => row.map((cell) => showBytes(cell ?? ('' as Bytes))));
}

/** The user's tables and views, without Keyrow's own. */
export const listTables = async (sql: Database): Promise<TableInfo[]> =>
  (await sql.catalog.tables()).filter((table) => !table.location.table.startsWith('keyrow_'));

const PART = /"(?:[^"]|"")+"|`[^`]+`|[^.]+/g;

/** `schema.table` or `table`, where either may be quoted. */
export function splitTableName(name: string): { database?: string; table: string } {
  const parts = (name.match(PART) ?? []).map((part) => part.replace(/^(["`])(.+)\1$/, '$2').replaceAll('""', '"'));
  const [table = name, database] = parts.length > 2 ? [] : parts.reverse();
  return { database, table };
}

/** Case is ignored, as some servers do. Where it does count, a twin table costs a needless re-read and no more. */
export const sameTable = (a: TableName, b: TableName): boolean =>
  a.table.toLowerCase() === b.table.toLowerCase() && a.database.toLowerCase() === b.database.toLowerCase();

export async function describeTable(sql: Database, name: string): Promise<TableInfo> {
  // A table's own name may have a dot in it.
  const whole = await sql.catalog.tables({ table: name });
  const table = whole.find((candidate) => candidate.name === name) ?? whole[0];
  if (table) return table;
  const [qualified] = await sql.catalog.tables(splitTableName(name));
  if (qualified) return { ...qualified, name };
  const names = (await listTables(sql)).map((other) => other.name);
  const listed = names.slice(0, NAMED_IN_ERRORS).join(', ');
  const seen = names.length > NAMED_IN_ERRORS ? msg('sql.itSeesAndMore', { listed }) : msg('sql.itSees', { listed });
  const hint = names.length > 0 ? seen : msg('sql.seesNoTables');
  throw new KeyrowError('invalid', msg('sql.noReadableTable', { database: sql.database, name, hint }));
}

/** A query, as the view that it would make. Sessions that read are `READ ONLY`, so no function in it can write either. */
export async function describeQuery(sql: Database, text: string): Promise<TableInfo> {
  const query = text.trim().replace(/\s*;$/, '');
  if (!/^[\s(]*(SELECT|WITH)\b/i.test(query) || !isEnclosed(sql.dialect, query)) {
    throw new KeyrowError('invalid', msg('sql.badQuery'));
  }
  const location = { database: sql.database, table: QUERY_NAME };
  const view = {
    name: QUERY_NAME,
    location,
    query,
    isView: true,
    transactional: false,
    estimatedRows: 0,
    uniqueKeys: [],
    columns: [],
  };
  return { ...view, columns: await sql.resultColumns(`SELECT * FROM ${tableExpression(sql.dialect, view)} LIMIT 0`) };
}

export const addIndexStatement = ({ dialect, catalog }: Database, table: TableInfo, columns: ColumnInfo[]): string =>
  catalog.addIndex(tableExpression(dialect, table), columns.map(({ name }) => dialect.name(name)).join(', '));

export const isIndexed = async (sql: Database, table: TableInfo, { name }: ColumnInfo): Promise<boolean> =>
  (await sql.catalog.indexedColumns(table.location)).some(({ column }) => column === name);

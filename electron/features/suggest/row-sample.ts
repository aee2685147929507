import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { Zone } from '../../model/mapping/zone.ts';
import type { Database } from '../../stores/sql/database.ts';
import { Table } from '../../stores/sql/table.ts';
import type { Schema } from './schema.ts';

export type Cells = Map<ColumnInfo, Bytes | null>;

/** What the search for one mapping works with. */
export interface Context {
  sql: Database;
  schema: Schema;
  serverZone: Zone;
  /** That of the mapping: the server's, until some of its times agree better in another. */
  zone: Zone;
  /** How many tables a member or a field is held against. */
  breadth: number;
  signal?: AbortSignal;
}

const MOST_ROWS = 3000;

/** Undefined if any of the columns is NULL. */
export function idIn(cells: Cells, columns: ColumnInfo[]): Id | undefined {
  const id = columns.map((column) => cells.get(column));
  return id.every((cell) => typeof cell === 'string') ? id : undefined;
}

/** Most collations ignore case. */
const keyOf = (id: Id | undefined) => id?.join('\u0100').toLowerCase();

/** A table that cannot be read, or cannot take such values, supports no guess. */
export function unlessUnfit(error: unknown): undefined {
  if (!(error instanceof KeyrowError) || hasCode(error, 'connection')) throw error;
  return undefined;
}

/** For each id, the rows that have it in `columns`. Unless they are `whole`, there were too many to read them all. */
export async function rowsWith(
  { sql, schema, signal }: Context,
  info: TableInfo,
  columns: ColumnInfo[],
  ids: (Id | undefined)[],
): Promise<{ groups: Cells[][]; whole: boolean }> {
  const distinct = new Map(ids.flatMap((id) => (id ? [[keyOf(id), id]] : [])));
  const groups = new Map<string | undefined, Cells[]>(Array.from(distinct.keys(), (key) => [key, []]));
  const table = new Table(sql, info, columns, columns).whole();
  const isWorthReading = distinct.size > 0 && schema.isCheapToSearch(info, columns);
  const rows =
    (isWorthReading && (await table.some([...distinct.values()], MOST_ROWS, signal).catch(unlessUnfit))) || [];
  for (const row of rows) {
    const cells = new Map(table.columns.map((column, at) => [column, row[at] ?? null]));
    groups.get(keyOf(idIn(cells, columns)))?.push(cells);
  }
  return { groups: ids.map((id) => groups.get(keyOf(id)) ?? []), whole: rows.length < MOST_ROWS };
}

export const joinSettings = (from: ColumnInfo[], to: ColumnInfo[]): Record<string, string> =>
  Object.fromEntries(from.map(({ name }, at) => [name, to[at]?.name ?? '']));

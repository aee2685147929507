import type { Id } from '../../model/mapping/template.ts';
import type { DeclaredKey } from './database.ts';
import { qualifiedName } from './expressions.ts';
import type { Query, Table } from './table.ts';

/** The foreign keys whose rows are deleted, or set to NULL, with a row of this table. */
export const cascadesFrom = async ({ sql, info }: Table): Promise<DeclaredKey[]> =>
  (await sql.catalog.foreignKeys({ table: info.location, as: 'parent' })).filter(({ cascades }) => cascades);

/** For each of these rows that has dependent rows, by `idText`: the table that holds them. */
export async function dependents(
  table: Table,
  cascades: DeclaredKey[],
  ids: Id[],
  query: Query,
): Promise<Map<string, string>> {
  const { dialect } = table.sql;
  const found = new Map<string, string>();
  for (const cascade of ids.length > 0 ? cascades : []) {
    const joined = cascade.columns.map(
      (child, at) => `child.${dialect.name(child)} = parent.${dialect.name(cascade.parentColumns[at] ?? '')}`,
    );
    const rows = await query(
      `SELECT ${table.idColumns.map(dialect.cell)} FROM ${table.quotedName} parent WHERE ${table.hasId(ids)} AND EXISTS
       (SELECT 1 FROM ${qualifiedName(dialect, cascade.location)} child WHERE ${joined.join(' AND ')})`,
    );
    for (const row of rows) found.set(table.idText(row), cascade.table);
  }
  return found;
}

import type { Id } from '../mapping/template.ts';
import { textRows } from './catalog.ts';
import { cellExpression, quoteName, quoteText } from './literals.ts';
import type { Query, Table } from './table.ts';

/** A foreign key whose rows are deleted, or set to NULL, with their parent. */
export interface Cascade {
  database: string;
  table: string;
  columns: [child: string, parent: string][];
}

export async function cascadesFrom({ sql, info }: Table): Promise<Cascade[]> {
  // An account with few rights sees a foreign key's columns but not its rule, and then the worst is assumed.
  const rows = await textRows(
    sql,
    `SELECT k.TABLE_SCHEMA, k.TABLE_NAME, k.CONSTRAINT_NAME, k.COLUMN_NAME, k.REFERENCED_COLUMN_NAME
     FROM information_schema.KEY_COLUMN_USAGE k LEFT JOIN information_schema.REFERENTIAL_CONSTRAINTS r
       ON r.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND r.TABLE_NAME = k.TABLE_NAME AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME
     WHERE k.REFERENCED_TABLE_SCHEMA = DATABASE() AND k.REFERENCED_TABLE_NAME = ${quoteText(info.name)}
       AND COALESCE(r.DELETE_RULE, 'CASCADE') NOT IN ('RESTRICT', 'NO ACTION')`,
  );
  const cascades = new Map<string, Cascade>();
  for (const [database = '', table = '', constraint, child = '', parent = ''] of rows) {
    const id = JSON.stringify([database, table, constraint]);
    const cascade = cascades.get(id) ?? { database, table, columns: [] };
    cascade.columns.push([child, parent]);
    cascades.set(id, cascade);
  }
  return [...cascades.values()];
}

/** For each of these rows that has dependent rows, by `idText`: the table that holds them. */
export async function dependents(
  table: Table,
  cascades: Cascade[],
  ids: Id[],
  query: Query,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const cascade of ids.length > 0 ? cascades : []) {
    const joined = cascade.columns.map(([child, parent]) => `child.${quoteName(child)} = parent.${quoteName(parent)}`);
    const rows = await query(
      `SELECT ${table.idColumns.map(cellExpression)} FROM ${table.quotedName} parent WHERE ${table.hasId(ids)} AND EXISTS
       (SELECT 1 FROM ${quoteName(cascade.database)}.${quoteName(cascade.table)} child WHERE ${joined.join(' AND ')})`,
    );
    for (const row of rows) found.set(table.idText(row), cascade.table);
  }
  return found;
}

/** The triggers that this account can see, with the statement that fires each: `insert`, `update` or `delete`. */
export async function triggersOn({ sql, info }: Table): Promise<{ name: string; event: string }[]> {
  const rows = await textRows(
    sql,
    `SELECT TRIGGER_NAME, LOWER(EVENT_MANIPULATION) FROM information_schema.TRIGGERS
     WHERE EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = ${quoteText(info.name)} ORDER BY TRIGGER_NAME`,
  );
  return rows.map(([name = '', event = '']) => ({ name, event }));
}

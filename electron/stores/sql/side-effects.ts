import type { Id } from '../../model/mapping/template.ts';
import { textRows } from './catalog.ts';
import { cellExpression, quoteName, quoteText } from './literals.ts';
import type { Query, Table } from './table.ts';

/** A foreign key, as seen from one of its tables. `database` and `table` name the other. */
export interface ForeignKey {
  database: string;
  table: string;
  columns: [theirs: string, ours: string][];
}

/** The prefix that `KEY_COLUMN_USAGE` gives the columns which describe each end of a foreign key. */
const [CHILD, PARENT] = ['k.', 'k.REFERENCED_'];

async function foreignKeys({ sql, info }: Table, ours: string, theirs: string, condition = 'TRUE') {
  const rows = await textRows(
    sql,
    `SELECT ${theirs}TABLE_SCHEMA, ${theirs}TABLE_NAME, k.CONSTRAINT_NAME, ${theirs}COLUMN_NAME, ${ours}COLUMN_NAME
     FROM information_schema.KEY_COLUMN_USAGE k LEFT JOIN information_schema.REFERENTIAL_CONSTRAINTS r
       ON r.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND r.TABLE_NAME = k.TABLE_NAME AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME
     WHERE ${ours}TABLE_SCHEMA = DATABASE() AND ${ours}TABLE_NAME = ${quoteText(info.name)}
       AND k.REFERENCED_TABLE_NAME IS NOT NULL AND ${condition}`,
  );
  const keys = new Map<string, ForeignKey>();
  for (const [database = '', table = '', constraint, theirColumn = '', ourColumn = ''] of rows) {
    const id = JSON.stringify([database, table, constraint]);
    const key = keys.get(id) ?? { database, table, columns: [] };
    key.columns.push([theirColumn, ourColumn]);
    keys.set(id, key);
  }
  return [...keys.values()];
}

export const foreignKeysFrom = (table: Table): Promise<ForeignKey[]> => foreignKeys(table, CHILD, PARENT);

export const foreignKeysTo = (table: Table): Promise<ForeignKey[]> => foreignKeys(table, PARENT, CHILD);

/**
 * The foreign keys whose rows are deleted, or set to NULL, with a row of this table. An account with few rights sees a
 * key's columns but not its rule, and then the worst is assumed.
 */
export const cascadesFrom = (table: Table): Promise<ForeignKey[]> =>
  foreignKeys(table, PARENT, CHILD, "COALESCE(r.DELETE_RULE, 'CASCADE') NOT IN ('RESTRICT', 'NO ACTION')");

/** For each of these rows that has dependent rows, by `idText`: the table that holds them. */
export async function dependents(
  table: Table,
  cascades: ForeignKey[],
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

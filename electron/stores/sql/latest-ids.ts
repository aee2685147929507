import { cellExpression, quoteName } from './literals.ts';
import type { Cell } from './store.ts';
import type { Table } from './table.ts';

/** The ids of a table's last rows, in descending order of id. */
export function latestIds({ sql, idColumns, quotedName }: Table, limit: number): Promise<Cell[][]> {
  const order = idColumns.map(({ name }) => `${quoteName(name)} DESC`);
  return sql.rows(`SELECT ${idColumns.map(cellExpression)} FROM ${quotedName} ORDER BY ${order} LIMIT ${limit}`);
}

import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { cellLiteral, quoteName } from './literals.ts';
import type { SqlStore } from './store.ts';

/** A test of one column. As in SQL, a NULL passes only `null`. */
export type Condition = { column: ColumnInfo } & (
  | { test: 'null' | 'notNull' | 'positive' }
  | { test: 'in' | 'notIn'; cells: Bytes[] }
);

export function satisfies(condition: Condition, cell: Bytes | null | undefined): boolean {
  if (cell === null || cell === undefined) return condition.test === 'null';
  if ('cells' in condition) return condition.cells.includes(cell) === (condition.test === 'in');
  return condition.test === 'positive' ? Number(cell) > 0 : condition.test === 'notNull';
}

function conditionText({ flavor }: SqlStore, condition: Condition): string {
  const name = quoteName(condition.column.name);
  if (!('cells' in condition))
    return `${name} ${{ null: 'IS NULL', notNull: 'IS NOT NULL', positive: '> 0' }[condition.test]}`;
  const literals = condition.cells.map((cell) => cellLiteral(condition.column, cell, flavor));
  const [one, several] = condition.test === 'in' ? ['=', 'IN'] : ['<>', 'NOT IN'];
  return literals.length === 1 ? `${name} ${one} ${literals}` : `${name} ${several} (${literals.join(', ')})`;
}

/** A `where` setting; undefined for no conditions. */
export const whereText = (sql: SqlStore, conditions: Condition[]): string | undefined =>
  conditions.map((condition) => conditionText(sql, condition)).join(' AND ') || undefined;

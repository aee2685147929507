import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import type { Database } from './database.ts';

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

function conditionText({ dialect }: Database, condition: Condition): string {
  const name = dialect.name(condition.column.name);
  if (condition.test === 'positive') return `${name} > ${dialect.literal(condition.column, utf8('0'))}`;
  if (!('cells' in condition)) return `${name} IS ${condition.test === 'null' ? 'NULL' : 'NOT NULL'}`;
  const literals = condition.cells.map((cell) => dialect.literal(condition.column, cell));
  const [one, several] = condition.test === 'in' ? ['=', 'IN'] : ['<>', 'NOT IN'];
  return literals.length === 1 ? `${name} ${one} ${literals}` : `${name} ${several} (${literals.join(', ')})`;
}

/** A `where` setting; undefined for no conditions. */
export const whereText = (sql: Database, conditions: Condition[]): string | undefined =>
  conditions.map((condition) => conditionText(sql, condition)).join(' AND ') || undefined;

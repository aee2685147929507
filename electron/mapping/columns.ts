import { KeyrowError } from '../../shared/errors.ts';
import type { ColumnInfo, TableInfo } from '../../shared/tables.ts';

/** Redis names match columns ignoring case, `_` and `-`. */
export const looseName = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

/** Column names are case-blind, as in SQL. */
export function findColumn(table: TableInfo, name: string): ColumnInfo {
  const column = table.columns.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (column) return column;
  const names = table.columns.map((candidate) => candidate.name).join(', ');
  throw new KeyrowError('invalid', `${table.name} has no column "${name}". Its columns are ${names}.`);
}

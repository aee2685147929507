import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo, SqlType, TableInfo } from '../../../shared/tables.ts';

/** Redis names match columns ignoring case, `_` and `-`. */
export const looseName = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

/** Column names are case-blind, unless two differ only in that. */
export const columnNamed = (table: TableInfo, name: string): ColumnInfo | undefined =>
  table.columns.find((candidate) => candidate.name === name) ??
  table.columns.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());

export function findColumn(table: TableInfo, name: string): ColumnInfo {
  const column = columnNamed(table, name);
  if (column) return column;
  const names = table.columns.map((candidate) => candidate.name).join(', ');
  throw new KeyrowError('invalid', msg('mapping.noColumn', { table: table.name, name, names }));
}

/** A column that no table declares, such as a count or one of a query. */
export const madeUpColumn = (name: string, type: SqlType, declared = type.name): ColumnInfo => ({
  name,
  type,
  declared,
  nullable: true,
  fillsIn: false,
  generated: true,
  autoIncrement: false,
  stampedOnUpdate: false,
  charset: null,
  collation: null,
});

import { itemAt } from '../../../shared/batches.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo, TableInfo, TableName } from '../../../shared/tables.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { Dialect } from './database.ts';

export const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

export const isNumeric = ({ type }: ColumnInfo): boolean => ['integer', 'decimal', 'float'].includes(type.kind);

export const qualifiedName = (dialect: Dialect, { database, table }: TableName): string =>
  `${dialect.name(database)}.${dialect.name(table)}`;

/** What stands after `FROM`. */
export function tableExpression(dialect: Dialect, { name, location, query }: TableInfo): string {
  if (query !== undefined) return `(${query}) AS ${dialect.name(name)}`;
  return name === location.table ? dialect.name(name) : qualifiedName(dialect, location);
}

export const canHold = (dialect: Dialect, columns: ColumnInfo[], id: Id): boolean =>
  columns.every((column, at) => dialect.canHold(column, itemAt(id, at)));

/** A condition that holds for these ids, and for whatever else the columns' collations take for them. */
export function holdsOneOf(dialect: Dialect, columns: ColumnInfo[], ids: readonly Id[]): string {
  const possible = ids.filter((id) => canHold(dialect, columns, id));
  const [only, other] = columns;
  if (possible.length === 0) return 'FALSE';
  if (!only) return 'TRUE';
  if (!other) return `${dialect.name(only.name)} IN (${possible.map((id) => dialect.literal(only, itemAt(id, 0)))})`;
  const equals = (id: Id) =>
    columns.map((column, at) => `${dialect.name(column.name)} = ${dialect.literal(column, itemAt(id, at))}`);
  return `(${possible.map((id) => `(${equals(id).join(' AND ')})`).join(' OR ')})`;
}

const FEWEST_IN_RANGE = 20;
/** The least part of a range that must be wanted. */
const DENSE = 0.6;

/**
 * For whole numbers, spelled as a server does, that lie close together: a range is read twice as fast as a list. Unless
 * `isExact`, it holds for numbers between them too. Not for reads that wait: a locking one looks at the row after the range.
 */
export function rangeAround(
  dialect: Dialect,
  [column, other]: ColumnInfo[],
  ids: readonly Id[],
  isExact: boolean,
): string | undefined {
  if (column?.type.kind !== 'integer' || column.type.variant || other || ids.length < FEWEST_IN_RANGE) return undefined;
  let [first, last, isConsecutive] = [Infinity, -Infinity, true];
  for (const id of ids) {
    const number = Number(id[0]);
    if (!Number.isSafeInteger(number) || String(number) !== id[0]) return undefined;
    isConsecutive &&= last === -Infinity || number === last + 1;
    first = Math.min(first, number);
    last = Math.max(last, number);
  }
  const fits = isExact ? isConsecutive : ids.length >= (last - first + 1) * DENSE;
  return fits ? `${dialect.name(column.name)} BETWEEN ${first} AND ${last}` : undefined;
}

/** Holds for the row that has these values, given as SQL, and for those that follow it in the order of `columns`. */
export function startingAt(
  dialect: Dialect,
  columns: ColumnInfo[],
  values: (string | number)[],
  descending = false,
): string {
  const names = columns.map(({ name }) => dialect.name(name));
  const beyond = descending ? '<' : '>';
  if (dialect.comparesRows) return `(${names}) ${beyond}= (${values})`;
  return names.reduceRight((rest, name, at) => {
    const value = itemAt(values, at);
    return rest ? `(${name} ${beyond} ${value} OR (${name} = ${value} AND ${rest}))` : `${name} ${beyond}= ${value}`;
  }, '');
}

/** Whether text stays inside the brackets that it is put in, and only reads. */
export function isEnclosed({ quoted, forbidden }: Dialect, expression: string): boolean {
  const code = expression.replace(quoted, '0');
  let depth = 0;
  for (const [bracket] of code.matchAll(/[()]/g)) if (depth >= 0) depth += bracket === '(' ? 1 : -1;
  return depth === 0 && !/['";]|\/\*|\binto\b|\bfor\s+(update|share)\b/i.test(code) && !forbidden.test(code);
}

export function assertOneExpression(dialect: Dialect, expression: string): void {
  if (isEnclosed(dialect, expression)) return;
  throw new KeyrowError('invalid', msg('sql.badWhere'));
}

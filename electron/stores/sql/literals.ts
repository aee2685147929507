import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { parseEpoch, wallText } from '../../model/mapping/types/moment.ts';
import type { Cell, SqlStore } from './store.ts';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const HARMLESS = /^[\w :.@-]+$/;

export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** What stands after `FROM`. */
export const tableExpression = ({ name, query }: Pick<TableInfo, 'name' | 'query'>): string =>
  query === undefined ? quoteName(name) : `(${query}) AS ${quoteName(name)}`;

export const hex = (bytes: Bytes): string => `X'${Buffer.from(bytes, 'latin1').toString('hex')}'`;

/** Needs no escaping, so it means the same in every `sql_mode`. */
const utf8Literal = (bytes: Bytes): string => (HARMLESS.test(bytes) ? `'${bytes}'` : `_utf8mb4 ${hex(bytes)}`);

export const quoteText = (text: string): string => utf8Literal(utf8(text));

/** Reads a column as the cell that `ColumnType` expects, whatever the server would print by itself. */
export function cellExpression(column: ColumnInfo): string {
  const name = quoteName(column.name);
  if (column.type.kind === 'timestamp') return `IF(${name} + 0 = 0, '0000-00-00 00:00:00', UNIX_TIMESTAMP(${name}))`;
  if (column.type.name === 'float') return `${name} + 0e0`;
  if (column.type.variant === 'bit') return `CAST(${name} AS UNSIGNED)`;
  if (column.type.variant === 'year' || column.type.zeroFill !== undefined) return `${name} + 0`;
  // The driver drops its connection on a result column named like `__proto__`.
  return column.name.startsWith('__') ? `COALESCE(${name})` : name;
}

/** A cell as SQL. It is never cut or coerced here, and compares with its column through the column's index. */
export function cellLiteral(column: ColumnInfo, cell: Cell, flavor: SqlStore['flavor']): string {
  if (cell === null) return 'NULL';
  const kind = kindOf(column);
  if (kind === 'integer' || kind === 'decimal' || kind === 'float') {
    if (!NUMBER.test(cell)) throw new KeyrowError('invalid', `${column.name} takes only numbers.`);
    return cell;
  }
  if (kind === 'binary') return hex(cell);
  const instant = kind === 'timestamp' ? parseEpoch(cell, 0) : undefined;
  // An offset is exact even in the hour that occurs twice, but MariaDB takes none.
  if (instant)
    return flavor === 'mysql' ? `'${wallText(instant.nanos, instant.digits)}+00:00'` : `FROM_UNIXTIME(${cell})`;
  const { charset, collation } = column;
  if (!charset || !collation || charset === 'utf8mb4' || HARMLESS.test(cell)) return utf8Literal(cell);
  // Left to itself, the server fails the whole statement on a character that the column's character set lacks.
  return `CONVERT(${utf8Literal(cell)} USING ${quoteName(charset)}) COLLATE ${quoteName(collation)}`;
}

/** Whether text stays inside the brackets that it is put in, and only reads. */
export function isEnclosed(expression: string): boolean {
  const code = expression.replace(/'[^'\\]*(?:\\[^'][^'\\]*)*'|"[^"\\]*(?:\\[^"][^"\\]*)*"|`[^`]*`/g, '0');
  let depth = 0;
  for (const [bracket] of code.matchAll(/[()]/g)) if (depth >= 0) depth += bracket === '(' ? 1 : -1;
  return depth === 0 && !/['"`;#]|--[\s\p{Cc}]|\/\*|\binto\b|\bfor\s+(update|share)\b|\block\s+in\b/iu.test(code);
}

export function assertOneExpression(expression: string): void {
  if (isEnclosed(expression)) return;
  throw new KeyrowError(
    'invalid',
    "where must be one SQL expression, with matching quotes and brackets and no comment, lock or semicolon. Write a quote inside text as ''.",
  );
}

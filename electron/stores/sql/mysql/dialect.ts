import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo, TableName } from '../../../../shared/tables.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import { parseEpoch, wallText } from '../../../model/mapping/types/moment.ts';
import type { Cell, Dialect } from '../database.ts';
import { isNumeric, NUMBER } from '../expressions.ts';

const HARMLESS = /^[\w :.@-]+$/;

export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

const hex = (bytes: Bytes): string => `X'${Buffer.from(bytes, 'latin1').toString('hex')}'`;

/** Needs no escaping, so it means the same in every `sql_mode`. */
const utf8Literal = (bytes: Bytes): string => (HARMLESS.test(bytes) ? `'${bytes}'` : `_utf8mb4 ${hex(bytes)}`);

export const quoteText = (text: string): string => utf8Literal(utf8(text));

function cellExpression(column: ColumnInfo): string {
  const name = quoteName(column.name);
  if (column.type.kind === 'timestamp') return `IF(${name} + 0 = 0, '0000-00-00 00:00:00', UNIX_TIMESTAMP(${name}))`;
  if (column.type.name === 'float') return `${name} + 0e0`;
  if (column.type.variant === 'bit') return `CAST(${name} AS UNSIGNED)`;
  if (column.type.variant === 'year' || column.type.zeroFill !== undefined) return `${name} + 0`;
  // The driver drops its connection on a result column named like `__proto__`.
  return column.name.startsWith('__') ? `COALESCE(${name})` : name;
}

function cellLiteral(column: ColumnInfo, cell: Cell, isMariaDb: boolean): string {
  if (cell === null) return 'NULL';
  const kind = kindOf(column);
  if (isNumeric(column)) {
    if (!NUMBER.test(cell)) throw new KeyrowError('invalid', msg('sql.takesOnlyNumbers', { column: column.name }));
    return cell;
  }
  if (kind === 'binary') return hex(cell);
  const instant = kind === 'timestamp' ? parseEpoch(cell, 0) : undefined;
  // An offset is exact even in the hour that occurs twice, but MariaDB takes none.
  if (instant) return !isMariaDb ? `'${wallText(instant.nanos, instant.digits)}+00:00'` : `FROM_UNIXTIME(${cell})`;
  const { charset, collation } = column;
  if (!charset || !collation || charset === 'utf8mb4' || HARMLESS.test(cell)) return utf8Literal(cell);
  // Left to itself, the server fails the whole statement on a character that the column's character set lacks.
  return `CONVERT(${utf8Literal(cell)} USING ${quoteName(charset)}) COLLATE ${quoteName(collation)}`;
}

export const qualified = ({ database, table }: TableName): string => `${quoteName(database)}.${quoteName(table)}`;

export const createStateTable = (name: string): string => `CREATE TABLE IF NOT EXISTS ${name} (
  engine_id VARBINARY(32) NOT NULL, kind VARBINARY(16) NOT NULL, id VARBINARY(32) NOT NULL, content MEDIUMBLOB NOT NULL,
  PRIMARY KEY (engine_id, kind, id)
) ENGINE = InnoDB COMMENT = 'Keyrow: checkpoints, parked records and the ledger of drained counters'`;

/** Safe only because every write is read back. */
const LENIENT = "sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'";

/** Not for the session: MariaDB fails a `SKIP LOCKED` under it. */
const NO_WAIT = 'innodb_lock_wait_timeout = 0';

export const mysqlDialect = (isMariaDb: boolean, packetBytes: number): Dialect => ({
  name: quoteName,
  bytes: hex,
  cell: cellExpression,
  asText: ({ name }) => quoteName(name),
  looseLike: 'LIKE',
  literal: (column, cell) => cellLiteral(column, cell, isMariaDb),
  canHold: (column, cell) => !isNumeric(column) || NUMBER.test(cell),
  quoted: /'[^'\\]*(?:\\[^'][^'\\]*)*'|"[^"\\]*(?:\\[^"][^"\\]*)*"|`[^`]*`/g,
  forbidden: /[`#]|--[\s\p{Cc}]|\block\s+in\b/iu,
  ordinal: ({ name, type }) => type.labels && `${quoteName(name)} + 0`,
  // Servers compare a `TIMESTAMP` by its wall-clock time, so before the clocks go back the indexed bound drops by as
  // much, and the instant decides.
  beyond(column, comparison, cell) {
    if (column.type.kind !== 'timestamp') return undefined;
    const [name, seconds] = [quoteName(column.name), /^[\d.]+$/.test(cell) ? cell : 0];
    const wall = `LEAST(FROM_UNIXTIME(${seconds}), FROM_UNIXTIME(${seconds} + 3600) - INTERVAL 1 HOUR)`;
    return `${name} >= ${wall} AND UNIX_TIMESTAMP(${name}) ${comparison} ${seconds}`;
  },
  now: 'UNIX_TIMESTAMP()',
  stampOnUpdate(table, { name, declared, type }) {
    const now = `CURRENT_TIMESTAMP${type.scale ? `(${type.scale})` : ''}`;
    return `ALTER TABLE ${table} MODIFY ${quoteName(name)} ${declared} NOT NULL DEFAULT ${now} ON UPDATE ${now};`;
  },
  shareLock: isMariaDb ? 'LOCK IN SHARE MODE NOWAIT' : 'FOR SHARE NOWAIT',
  writeLock: () => 'FOR UPDATE SKIP LOCKED',
  beforeWrites: isMariaDb ? [] : ['SET innodb_lock_wait_timeout = 1'],
  mayWaitForLocks: !isMariaDb,
  write(statement, restores) {
    if (isMariaDb) return `SET STATEMENT ${restores ? [NO_WAIT, LENIENT] : NO_WAIT} FOR ${statement}`;
    return restores ? statement.replace(' ', ` /*+ SET_VAR(${LENIENT}) */ `) : statement;
  },
  limit: { bytes: packetBytes, setting: 'max_allowed_packet' },
  createStateTable,
  putState: (rows) => `REPLACE INTO ${rows}`,
  namedLock: {
    take: (name) => `SELECT GET_LOCK(${quoteText(name)}, 0)`,
    release: (name) => `DO RELEASE_LOCK(${quoteText(name)})`,
    isTaken: (name) => `SELECT IS_USED_LOCK(${quoteText(name)}) IS NOT NULL`,
    expire: (seconds) => `SET SESSION wait_timeout = ${seconds}`,
  },
});

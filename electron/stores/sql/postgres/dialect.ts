import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import pg from 'pg';
import { type Bytes, textOf } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo, TableName } from '../../../../shared/tables.ts';
import { parseEpoch, parseTimeText, wallText } from '../../../model/mapping/types/moment.ts';
import { UUID, UUID_DIGITS } from '../../../model/mapping/types/uuid.ts';
import type { Cell, Dialect } from '../database.ts';
import { isNumeric, NUMBER } from '../expressions.ts';

const ENDLESS = /^(-?infinity|NaN)$/i;

/** `NOWAIT` covers only rows. This is far below `deadlock_timeout`, so in a deadlock it is Keyrow that gives way. */
export const BRIEF_WAITS = "SET LOCAL lock_timeout = '10ms'";

export const quoteName = pg.escapeIdentifier;

export const quoteText = (text: string): string => pg.escapeLiteral(text).trimStart();

export const qualified = ({ database, table }: TableName): string => `${quoteName(database)}.${quoteName(table)}`;

const bytes = (cell: Bytes): string => `'\\x${Buffer.from(cell, 'latin1').toString('hex')}'`;

const isText = (cell: Bytes): boolean => !cell.includes('\0') && textOf(cell) !== undefined;

/** One value that its type does not take would fail the statement for all the others. */
function canHold(column: ColumnInfo, cell: Bytes): boolean {
  const { kind, variant, name, labels, hasInfinity } = column.type;
  if (hasInfinity && ENDLESS.test(cell)) return true;
  if (variant === 'boolean') return cell === '0' || cell === '1';
  // Beside a larger number the column would be compared as a decimal, without its index.
  if (kind === 'integer' && /^-?\d{19,}$/.test(cell)) return BigInt.asIntN(64, BigInt(cell)) === BigInt(cell);
  if (isNumeric(column) || kind === 'timestamp') return NUMBER.test(cell);
  if (kind === 'date' || kind === 'datetime') return !cell.startsWith('0000') && parseTimeText(cell) !== undefined;
  if (variant === 'uuid') return UUID.test(cell) || UUID_DIGITS.test(cell);
  if (name === 'inet' || name === 'cidr')
    return isIP(cell.replace(/\/([12]?\d|3[0-2])$|(?<=:.*)\/(\d\d|1[01]\d|12[0-8])$/, '')) > 0;
  return labels ? labels.includes(textOf(cell) ?? '\0') : kind === 'binary' || isText(cell);
}

/** A quoted literal has no cast, which could cut it: it takes its type from the column beside it. */
function literal(column: ColumnInfo, cell: Cell): string {
  const { kind, variant } = column.type;
  if (cell === null) return 'NULL';
  if (kind === 'binary') return bytes(cell);
  if (!isText(cell)) throw new KeyrowError('invalid', msg('postgres.notText', { column: column.name }));
  if (variant === 'boolean') return cell === '1' ? 'TRUE' : cell === '0' ? 'FALSE' : quoteText(cell);
  if (NUMBER.test(cell)) {
    if (kind === 'integer' || kind === 'decimal') return cell;
    const instant = kind === 'timestamp' && parseEpoch(cell, 0);
    if (instant && !wallText(instant.nanos, 0).startsWith('0000'))
      return `'${wallText(instant.nanos, instant.digits)}+00'`;
    if (kind === 'timestamp') return `to_timestamp(${cell})`;
  }
  return quoteText(textOf(cell) ?? '');
}

/** `COALESCE` keeps the result from taking the column's name, by which `ORDER BY` would sort the text. */
function cell({ name, type }: ColumnInfo): string {
  const column = quoteName(name);
  if (type.kind !== 'timestamp') return column;
  const epoch = `round(extract(epoch FROM ${column}), ${type.scale})::text`;
  return `COALESCE(CASE WHEN isfinite(${column}) THEN ${epoch} ELSE ${column}::text END)`;
}

/** Advisory locks go by number. */
const lockKey = (name: string): bigint => createHash('sha256').update(name).digest().readBigUInt64BE() >> 1n;

export const postgresDialect: Dialect = {
  name: quoteName,
  bytes,
  cell,
  // A cast would add a mask to an address that has none.
  asText: ({ name, type }) => (type.name === 'inet' ? `abbrev(${quoteName(name)})` : `${quoteName(name)}::text`),
  looseLike: 'ILIKE',
  literal,
  canHold,
  // A backslash before a quote is left out, since it means one thing in '…' and another in E'…'.
  quoted: /'[^'\\]*(?:\\[^'][^'\\]*)*'|"[^"]*"/g,
  forbidden: /--|\$|\bfor\s+(no|key)\b/i,
  comparesRows: true,
  now: 'floor(extract(epoch FROM clock_timestamp()))',
  stampOnUpdate(table, { name }) {
    const stamp = quoteName(`stamp_${name}`);
    const body = quoteText(`BEGIN NEW.${quoteName(name)} = clock_timestamp(); RETURN NEW; END`);
    return `CREATE OR REPLACE FUNCTION ${stamp}() RETURNS trigger LANGUAGE plpgsql AS ${body};
CREATE TRIGGER ${stamp} BEFORE INSERT OR UPDATE ON ${table} FOR EACH ROW EXECUTE FUNCTION ${stamp}();`;
  },
  shareLock: 'FOR SHARE NOWAIT',
  // The weaker lock lets the application add rows that refer to this one.
  writeLock: (deletes) => `FOR ${deletes ? '' : 'NO KEY '}UPDATE SKIP LOCKED`,
  // A deferred constraint would fail at the commit, and for every row.
  beforeWrites: [BRIEF_WAITS, 'SET CONSTRAINTS ALL IMMEDIATE'],
  mayWaitForLocks: false,
  insertOption: 'OVERRIDING SYSTEM VALUE',
  typesChoices: true,
  write: (statement) => statement,
  createStateTable: (name) => `CREATE TABLE IF NOT EXISTS ${name} (
    engine_id bytea, kind bytea, id bytea, content bytea NOT NULL, PRIMARY KEY (engine_id, kind, id)
  )`,
  putState: (rows) => `INSERT INTO ${rows} ON CONFLICT (engine_id, kind, id) DO UPDATE SET content = excluded.content`,
  namedLock: {
    take: (name) => `SELECT pg_try_advisory_lock(${lockKey(name)})`,
    release: (name) => `SELECT pg_advisory_unlock(${lockKey(name)})`,
    isTaken: (name) =>
      `SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
       AND (classid::int8 << 32 | objid::int8) = ${lockKey(name)})`,
    expire: (seconds) => `SET idle_session_timeout = '${seconds}s'`,
  },
};

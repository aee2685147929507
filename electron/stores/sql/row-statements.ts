import { inBatches, itemAt } from '../../../shared/batches.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import { quoteName } from './literals.ts';
import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

const LENIENT = "sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'";

/** Not for the session: MariaDB fails a `SKIP LOCKED` under it. */
const NO_WAIT = 'innodb_lock_wait_timeout = 0';

/** `isLenient` is safe only because every write is read back. */
function withSettings({ sql }: Table, statement: string, isLenient: boolean): string {
  if (sql.flavor === 'mariadb') return `SET STATEMENT ${isLenient ? [NO_WAIT, LENIENT] : NO_WAIT} FOR ${statement}`;
  return isLenient ? statement.replace(' ', ` /*+ SET_VAR(${LENIENT}) */ `) : statement;
}

/** For writes of one kind that set the same columns. */
function statementFor(table: Table, writes: RowWrite[]): string {
  const { set, expect } = itemAt(writes, 0);
  const where = () => `WHERE ${table.hasId(writes.map((write) => write.id))}`;
  if (!set) return `DELETE FROM ${table.quotedName} ${where()}`;

  const columns = set.map(([name]) => findColumn(table.info, name));
  const values = writes.map((write) =>
    columns.map((column, at) => table.literal(column, write.set?.[at]?.[1] ?? null)),
  );
  if (!expect) {
    const names = columns.map((column) => quoteName(column.name));
    return `INSERT INTO ${table.quotedName} (${names}) VALUES ${values.map((row) => `(${row})`)}`;
  }
  const conditions = writes.map((write) => table.hasId([write.id]));
  const assignments = columns.map((column, at) => {
    const choices = values.map((row, index) => `WHEN ${conditions[index]} THEN ${row[at]}`);
    return `${quoteName(column.name)} = ${writes.length === 1 ? values[0]?.[at] : `CASE ${choices.join(' ')} END`}`;
  });
  return `UPDATE ${table.quotedName} SET ${assignments} ${where()}`;
}

function withinPacket(table: Table, writes: RowWrite[]): string[] {
  const restores = writes.every((write) => write.restores);
  const statement = withSettings(table, statementFor(table, writes), restores);
  if (Buffer.byteLength(statement) + 1 < table.sql.packetBytes) return [statement];
  if (writes.length === 1) {
    const limit = `max_allowed_packet (${table.sql.packetBytes} bytes)`;
    throw new KeyrowError('invalid', `It is too large to send: raise ${limit} to over twice its size.`);
  }
  return inBatches(writes, Math.ceil(writes.length / 2)).flatMap((half) => withinPacket(table, half));
}

/** As few statements as make these writes. Deletes come first, since they may free a unique value. */
export function statementsFor(table: Table, writes: RowWrite[]): string[] {
  const groups = groupBy(writes, (write) => {
    const order = !write.set ? 0 : write.expect ? 1 : 2;
    return JSON.stringify([order, write.set?.map(([name]) => name)]);
  });
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, group]) => withinPacket(table, group));
}

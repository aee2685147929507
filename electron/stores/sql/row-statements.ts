import { inBatches, itemAt } from '../../../shared/batches.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { msg } from '../../../shared/messages/message.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

/** For writes of one kind that set the same columns. */
function statementFor(table: Table, writes: RowWrite[]): string {
  const { dialect } = table.sql;
  const { set, expect } = itemAt(writes, 0);
  const where = () => `WHERE ${table.hasId(writes.map((write) => write.id))}`;
  if (!set) return `DELETE FROM ${table.quotedName} ${where()}`;

  const columns = set.map(([name]) => findColumn(table.info, name));
  const values = writes.map((write) =>
    columns.map((column, at) => table.literal(column, write.set?.[at]?.[1] ?? null)),
  );
  if (!expect) {
    const names = columns.map((column) => dialect.name(column.name));
    return `INSERT INTO ${table.quotedName} (${names}) ${dialect.insertOption ?? ''} VALUES ${values.map((row) => `(${row})`)}`;
  }
  const conditions = writes.map((write) => table.hasId([write.id]));
  const assignments = columns.map((column, at) => {
    const choices = values.map((row, index) => `WHEN ${conditions[index]} THEN ${row[at]}`);
    if (dialect.typesChoices) choices.push(`ELSE ${dialect.name(column.name)}`);
    return `${dialect.name(column.name)} = ${writes.length === 1 ? values[0]?.[at] : `CASE ${choices.join(' ')} END`}`;
  });
  return `UPDATE ${table.quotedName} SET ${assignments} ${where()}`;
}

function withinLimit(table: Table, writes: RowWrite[]): string[] {
  const restores = writes.every((write) => write.restores);
  const { write, limit } = table.sql.dialect;
  const statement = write(statementFor(table, writes), restores);
  if (!limit || Buffer.byteLength(statement) + 1 < limit.bytes) return [statement];
  if (writes.length === 1) {
    throw new KeyrowError('invalid', msg('sql.tooLargeToSend', { setting: limit.setting, bytes: limit.bytes }));
  }
  return inBatches(writes, Math.ceil(writes.length / 2)).flatMap((half) => withinLimit(table, half));
}

/** As few statements as make these writes. Deletes come first, since they may free a unique value. */
export function statementsFor(table: Table, writes: RowWrite[]): string[] {
  const groups = groupBy(writes, (write) => {
    const order = !write.set ? 0 : write.expect ? 1 : 2;
    return JSON.stringify([order, write.set?.map(([name]) => name)]);
  });
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, group]) => withinLimit(table, group));
}

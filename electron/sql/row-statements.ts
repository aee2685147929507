import { itemAt } from '../../shared/batches.ts';
import { findColumn } from '../mapping/columns.ts';
import { quoteName } from './literals.ts';
import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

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

/** As few statements as make these writes. Deletes come first, since they may free a unique value. */
export function statementsFor(table: Table, writes: RowWrite[]): string[] {
  const groups = new Map<string, RowWrite[]>();
  for (const write of writes) {
    const order = !write.set ? 0 : write.expect ? 1 : 2;
    const kind = JSON.stringify([order, write.set?.map(([name]) => name)]);
    const group = groups.get(kind) ?? [];
    group.push(write);
    groups.set(kind, group);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => statementFor(table, group));
}

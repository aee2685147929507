import { itemAt } from '../../../shared/batches.ts';
import { type ChangeView, totalOf } from '../../../shared/changes.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { type GuardedChange, holds } from '../../stores/redis/guarded-change.ts';
import { describeTable } from '../../stores/sql/catalog.ts';
import type { Cell } from '../../stores/sql/database.ts';
import { isAsExpected, type RowWrite } from '../../stores/sql/row-write.ts';
import { Table } from '../../stores/sql/table.ts';
import { WrittenRows } from '../../stores/sql/written-rows.ts';
import { requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Change, isRename } from '../history/change.ts';
import { JournalReader } from '../history/journal-reader.ts';
import { RecordChange } from '../history/record-change.ts';
import { Reversal, reversedView } from '../history/reversal.ts';
import type { RunHeader } from '../history/run-format.ts';
import { findRun } from '../history/runs.ts';
import { Plan, type Planning } from './plan.ts';
import { warnOfSideEffects } from './side-effect-warnings.ts';
import { Transfers } from './transfers.ts';

const CHANGED_SINCE = msg('repair.changedSince');

/** Whether the way back from a change removes its key, or its record from a shared key. */
function removes({ mapping, member, ttl }: ChangeView, backward: GuardedChange): boolean {
  if (mapping === undefined) return ttl !== undefined && ttl.before === undefined && !isRename(backward);
  return backward.writes.every(
    ([name]) => name === 'DEL' || (member !== undefined && (name === 'HDEL' || name === 'ZREM')),
  );
}

function reversed(change: Change): Change | undefined {
  if (change.side === 'sql') {
    const forward = change.backward && { ...change.backward, restores: true };
    return forward && { side: 'sql', view: reversedView(change.view, false), forward };
  }
  const { view, forward, backward, redo = forward } = change;
  return (
    backward && { side: 'redis', view: reversedView(view, removes(view, backward)), forward: backward, backward: redo }
  );
}

async function tableOf(workspace: Workspace, { table, targets }: RunHeader): Promise<Table | undefined> {
  if (!table || !targets.some(({ side }) => side === 'sql')) return undefined;
  const sql = requireSql(workspace);
  const info = await describeTable(sql, table.name);
  const idColumns = table.idColumns.map((name) => findColumn(info, name));
  return new Table(sql, info, idColumns, idColumns).whole();
}

/** What adding a column leaves in the rows that were there, unless it has a default of its own. */
const isBlank = ({ nullable, fillsIn }: ColumnInfo, cell: Cell): boolean =>
  cell === null || (!nullable && !fillsIn && (cell === '' || cell === '0'));

/** Extends the guard of a row's removal to columns that the table has gained since the run. False if one is filled in. */
function guardNewColumns({ columns }: Table, { expect, set }: RowWrite, row: Cell[] | null): boolean {
  if (set || !expect || !row) return true;
  const known = new Set(expect.map(([name]) => name));
  const added = columns
    .map((column, at) => ({ column, cell: row[at] ?? null }))
    .filter(({ column }) => !column.generated && !known.has(column.name));
  for (const { column, cell } of added) expect.push([column.name, cell]);
  return added.every(({ column, cell }) => isBlank(column, cell));
}

/** Why each change cannot be made now, if so, so that the preview shows what undo will really do. */
async function obstaclesTo(
  { redis }: Workspace,
  table: Table | undefined,
  changes: Change[],
  signal?: AbortSignal,
): Promise<(Message | undefined)[]> {
  const forwards = changes.map(({ forward }) => forward);
  const reads = forwards.flatMap((forward) => ('checks' in forward ? forward.checks.map((check) => check.read) : []));
  const writes = forwards.filter((forward) => 'expect' in forward);
  const written = table && new WrittenRows(table, writes);
  const replies = reads.length > 0 ? await redis.batch(reads) : [];
  const rows = (await written?.read(writes, (statement) => written.table.sql.rows(statement, signal))) ?? [];
  let next = 0;
  return forwards.map((forward) => {
    if ('checks' in forward) {
      const isSame = forward.checks.map((check) => holds(check, itemAt(replies, next++))).every(Boolean);
      if ((forward.expiresAt ?? Infinity) <= Date.now()) return msg('repair.wouldHaveExpired');
      return isSame ? undefined : CHANGED_SINCE;
    }
    const row = rows[next++] ?? null;
    if (!written || !isAsExpected(written.table, forward, row)) return CHANGED_SINCE;
    return guardNewColumns(written.table, forward, row) ? undefined : msg('repair.columnAddedSince');
  });
}

/** For a run that may change a row more than once: says of each change, in order, whether a later one is to its row. */
async function supersededIn({ host }: Workspace, run: RunHeader): Promise<(change: Change) => boolean> {
  const left = new Map<string, number>();
  const count = ({ side, forward }: Change, by: number) => {
    const id = side === 'sql' ? JSON.stringify(forward.id) : forward.key;
    return left.set(id, (left.get(id) ?? 0) + by).get(id) ?? 0;
  };
  if (!run.byEngine) return () => false;
  for await (const { changes } of new JournalReader(host, run).batches())
    for (const change of changes) count(change, 1);
  return (change) => count(change, -1) > 0;
}

/** Plans the way back from a run, leaving whatever has changed since. */
export async function* planUndo(workspace: Workspace, id: string, signal?: AbortSignal): Planning {
  const run = await findRun(workspace, id);
  const table = await tableOf(workspace, run);
  const plan = new Plan(workspace, msg('repair.undo', { title: run.title }), { table, undoes: id });
  const total = totalOf(run.tally?.counts ?? {});
  const leave = ({ mapping, key, member }: ChangeView, reason: Message) =>
    plan.leave({ outcome: 'skipped', mapping, key, member, reason });

  const isSuperseded = await supersededIn(workspace, run);
  const journal = new JournalReader(workspace.host, run);
  // A plan packs the records of one mapping only.
  let mapping: Mapping | undefined;
  for await (const { changes, certain } of journal.batches()) {
    signal?.throwIfAborted();
    if (table && !plan.transfers && changes.some((change) => change.side === 'sql' && change.forward.transfer)) {
      plan.transfers = new Transfers(workspace.redis, table.sql, table.info.name);
      for (const change of await plan.transfers.unmade()) plan.add(change);
    }
    const steps = changes.flatMap((change) => {
      if (isSuperseded(change)) {
        leave(change.view, CHANGED_SINCE);
        return [];
      }
      if (change instanceof RecordChange) mapping ??= change.mapping;
      const way =
        change instanceof RecordChange && change.mapping === mapping ? new Reversal(change) : reversed(change);
      if (!way) leave(change.view, msg('repair.madeWithoutWayBack'));
      return way ? { change, way } : [];
    });
    const ways = steps.map(({ way }) => way);
    const obstacles = await obstaclesTo(workspace, table, ways, signal);
    const obstaclesToRedoing = certain
      ? []
      : await obstaclesTo(
          workspace,
          table,
          steps.map(({ change }) => change),
          signal,
        );
    for (const [index, way] of ways.entries()) {
      const obstacle = obstacles[index];
      if (!obstacle) plan.add(way);
      else if (certain || obstaclesToRedoing[index]) leave(way.view, obstacle);
      else {
        plan.neverMade = (plan.neverMade ?? 0) + 1;
        leave(way.view, msg('repair.runBrokeOffBefore'));
      }
    }
    yield total ? Math.min(1, journal.readable / total) : 0;
  }
  if (journal.damage) {
    plan.warnings.push(journal.damage);
    plan.leave({ outcome: 'failed', key: id, reason: journal.damage });
  }
  await warnOfSideEffects(plan, signal);
  return plan;
}

import { itemAt } from '../../shared/batches.ts';
import { type ChangeView, totalOf } from '../../shared/changes.ts';
import type { Change } from '../history/change.ts';
import type { RunHeader } from '../history/run-format.ts';
import { changesOf, findRun } from '../history/runs.ts';
import { findColumn } from '../mapping/columns.ts';
import { holds } from '../redis/guarded-change.ts';
import { describeTable } from '../sql/catalog.ts';
import { isAsExpected } from '../sql/row-write.ts';
import { Table } from '../sql/table.ts';
import { requireSql } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { forewarn } from './forewarn.ts';
import { Plan, type Planning } from './plan.ts';

const OPPOSITE = { evict: 'write', write: 'write', insert: 'delete', update: 'update', delete: 'insert' } as const;

function reversedView({ action, fields, ttl, ...names }: ChangeView, removes: boolean): ChangeView {
  return {
    ...names,
    action: removes ? 'evict' : OPPOSITE[action],
    fields: fields.map(({ name, before, after }) => ({ name, before: after, after: before })),
    ttl: ttl && { before: ttl.after, after: ttl.before },
  };
}

function reversed(change: Change): Change | undefined {
  if (change.side === 'sql') {
    const forward = change.backward && { ...change.backward, restores: true };
    return forward && { side: 'sql', view: reversedView(change.view, false), forward };
  }
  const { view, forward, backward } = change;
  if (!backward) return undefined;
  const isRemoval = ([name]: readonly unknown[]) =>
    name === 'DEL' || (view.member !== undefined && (name === 'HDEL' || name === 'ZREM'));
  return {
    side: 'redis',
    view: reversedView(view, backward.writes.every(isRemoval)),
    forward: backward,
    backward: forward,
  };
}

async function tableOf(workspace: Workspace, { table, targets }: RunHeader): Promise<Table | undefined> {
  if (!table || !targets.some(({ side }) => side === 'sql')) return undefined;
  const sql = requireSql(workspace);
  const info = await describeTable(sql, table.name);
  const idColumns = table.idColumns.map((name) => findColumn(info, name));
  return new Table(sql, info, idColumns, idColumns).whole();
}

/** Whether each change's guard holds now, so that the preview shows what undo will really do. */
async function stillPossible(
  { redis }: Workspace,
  table: Table | undefined,
  changes: Change[],
  signal?: AbortSignal,
): Promise<boolean[]> {
  const reads = changes.flatMap(({ side, forward }) =>
    side === 'redis' ? forward.checks.map((check) => check.read) : [],
  );
  const ids = changes.flatMap(({ side, forward }) => (side === 'sql' ? [forward.id] : []));
  const replies = reads.length > 0 ? await redis.batch(reads) : [];
  const rows = (await table?.byIds(ids, (statement) => table.sql.rows(statement, signal))) ?? [];
  let next = 0;
  return changes.map(({ side, forward }) => {
    if (side === 'redis') return forward.checks.map((check) => holds(check, itemAt(replies, next++))).every(Boolean);
    return !!table && isAsExpected(table, forward, itemAt(rows, next++));
  });
}

/** Plans the way back from a run, leaving whatever has changed since. */
export async function* planUndo(workspace: Workspace, id: string, signal?: AbortSignal): Planning {
  const run = await findRun(workspace, id);
  const table = await tableOf(workspace, run);
  const plan = new Plan(workspace, `Undo: ${run.title}`, { table, undoes: id });
  const total = totalOf(run.tally?.counts ?? {});
  const leave = ({ mapping, key, member }: ChangeView, reason: string) =>
    plan.leave({ outcome: 'skipped', mapping, key, member, reason });

  for await (const { changes, certain } of changesOf(workspace.host, id)) {
    signal?.throwIfAborted();
    const ways = changes.flatMap((change) => {
      const way = reversed(change);
      if (!way) leave(change.view, 'It was made without a way back.');
      return way ?? [];
    });
    const possible = await stillPossible(workspace, table, ways, signal);
    for (const [index, way] of ways.entries()) {
      const hasExpired = way.side === 'redis' && (way.forward.expiresAt ?? Infinity) <= Date.now();
      if (hasExpired) leave(way.view, 'It would have expired by now.');
      else if (possible[index]) plan.add(way);
      else
        leave(
          way.view,
          certain
            ? 'It changed since, or was already taken back.'
            : 'The run broke off before this, or it changed since.',
        );
    }
    yield total ? (plan.changes.length + plan.problems.length) / total : 0;
  }
  await forewarn(plan, signal);
  return plan;
}

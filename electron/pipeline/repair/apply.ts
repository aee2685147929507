import { inBatches, itemAt } from '../../../shared/batches.ts';
import type { Outcome } from '../../../shared/changes.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Change } from '../history/change.ts';
import { Journal } from '../history/journal.ts';
import { answerByCopying } from './answers.ts';
import { Plan } from './plan.ts';
import { prepareStamps } from './stamps.ts';
import { readsUnnamed, touchedRecords } from './touched.ts';
import { writeChanges } from './write-changes.ts';
import type { WriteResult } from './write-result.ts';

export interface ApplyOptions {
  force?: boolean;
  /** Stops between batches. What was written by then stays, and can be undone. */
  signal?: AbortSignal;
  onBatch?(progress: { changes: Change[]; results: WriteResult[]; outcome: Outcome }): void;
}

/** Throws if the plan may not be applied, before anything is written. */
export function assertApplicable(plan: Plan, force: boolean): void {
  for (const { side, server } of plan.summary.targets) {
    if (plan.workspace[side]?.readOnly) {
      throw new KeyrowError('refused', msg('repair.readOnly', { server }));
    }
  }
  if (!force && plan.needsForce.length > 0) {
    throw new KeyrowError('refused', msg('repair.nothingChanged', { needsForce: joined(plan.needsForce) }));
  }
}

/** Tells engines, and whoever listens, of changes that were made by hand. Rows are those of `table`. */
export async function announceChanges(workspace: Workspace, changes: Change[], table?: Table): Promise<void> {
  await answerByCopying(workspace, changes);
  workspace.events.emit('recordsChanged', (bound) => touchedRecords(bound, changes, table));
}

/** `start` is the position of its first change in the plan. */
interface Batch {
  start: number;
  changes: Change[];
}

function* pacedBatches(plan: Plan, signal?: AbortSignal): Generator<Batch> {
  let start = 0;
  for (const batch of plan.changes.batches()) {
    if (signal?.aborted) return;
    for (const changes of inBatches(batch, plan.workspace.pace.batchSize)) {
      yield { start, changes };
      start += changes.length;
    }
  }
}

/** Lets the disk and both servers work at once. */
const BATCHES_AT_ONCE = 3;

/** Works through `items`, up to `count` at a time. A failure stops every worker, and is thrown once they all have ended. */
async function inParallel<Item>(items: Generator<Item>, count: number, work: (item: Item) => Promise<void>) {
  const workers = Array.from({ length: count }, async () => {
    for (const item of items) await work(item);
  });
  await Promise.allSettled(workers);
  await Promise.all(workers);
}

export const outcomeOf = (plan: Plan, applied = 0, run: string | null = null): Outcome => ({
  planned: plan.changes.length,
  applied,
  ...plan.problemCounts,
  run,
});

/** Makes a plan's changes, guarded and recorded in History. Records that it leaves are added to the plan's problems. */
export async function applyPlan(plan: Plan, { force = false, signal, onBatch }: ApplyOptions = {}): Promise<Outcome> {
  assertApplicable(plan, force);
  if (plan.changes.length === 0) return outcomeOf(plan);

  const { workspace, table, title, undoes, neverMade, transfers } = plan;
  const planned = plan.changes.length;
  const journal = await Journal.start(workspace.host, {
    title,
    planned,
    undoes,
    neverMade,
    targets: plan.summary.targets,
    table: table && { name: table.info.name, idColumns: table.idColumns.map((column) => column.name) },
  });
  plan.outcomes.length = planned;
  let [applied, attempted] = [0, 0];
  const finish = () => journal.finish({ cutShort: attempted < planned });

  let changedRows = false;

  async function applyBatch({ start, changes }: Batch): Promise<void> {
    await workspace.pace.take(changes.length);
    if (signal?.aborted) return;
    const completeStamps = await prepareStamps(workspace, changes);
    const results = await writeChanges({ redis: workspace.redis, table }, changes, {
      journal,
      transfers,
      cascades: force,
    });
    const made = changes.filter((change, index) => {
      const result = itemAt(results, index);
      plan.outcomes[start + index] = result.outcome;
      if (result.outcome === 'applied') return true;
      const { mapping, key, member } = change.view;
      plan.leave({ mapping, key, member, outcome: result.outcome, reason: result.reason });
      return false;
    });
    applied += made.length;
    attempted += changes.length;
    await completeStamps(made);
    await announceChanges(workspace, made, table);
    changedRows ||= made.some(({ side }) => side === 'sql');
    onBatch?.({ changes, results, outcome: outcomeOf(plan, applied) });
  }

  try {
    await inParallel(pacedBatches(plan, signal), plan.isOrderless ? BATCHES_AT_ONCE : 1, applyBatch);
    await transfers?.forgetMade();
  } catch (cause) {
    const run = await finish();
    if (!run) throw cause;
    const code = cause instanceof KeyrowError ? cause.code : 'server';
    throw new KeyrowError(code, msg('repair.earlierWritesUndoable', { reason: wordingOf(cause), run }), {
      cause,
    });
  } finally {
    if (changedRows && table)
      workspace.events.emit('recordsChanged', (bound) => (readsUnnamed(bound, table) ? 'any' : []));
  }
  return outcomeOf(plan, applied, await finish());
}

/** Makes one edit by hand and resolves to its run. It rejects with `conflict` if the data changed since it was read. */
export async function applyEdit(workspace: Workspace, title: Message, change: Change): Promise<string> {
  const plan = new Plan(workspace, title);
  plan.add(change);
  const { run } = await applyPlan(plan);
  if (run) return run;
  const { outcome, reason } = itemAt(plan.problems.page({ offset: 0, limit: 1 }).rows, 0);
  throw new KeyrowError(outcome === 'skipped' ? 'conflict' : 'server', reason);
}

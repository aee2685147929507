import { inBatches, itemAt } from '../../../shared/batches.ts';
import { msg } from '../../../shared/messages/message.ts';
import { type GuardedChange, holds } from '../../stores/redis/guarded-change.ts';
import { writeGuarded } from '../../stores/redis/guarded-write.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { isFault } from '../../stores/sql/failures.ts';
import { linksOf } from '../../stores/sql/lock-waits.ts';
import type { RowWrite } from '../../stores/sql/row-write.ts';
import { type RowResult, RowWriter } from '../../stores/sql/row-writer.ts';
import { cascadesFrom } from '../../stores/sql/side-effects.ts';
import type { Table } from '../../stores/sql/table.ts';
import { BatchSize } from '../../workspace/batch-size.ts';
import { UNLIMITED } from '../../workspace/pace.ts';
import type { SqlChange } from '../history/change.ts';
import { APPLIED, BUSY, CHANGED, type WriteOptions, type WriteResult } from './write-result.ts';

/** An update chooses each row's value from a list, so its cost grows with the square of this. */
const ROWS_PER_STATEMENT = 250;

function resultOf(result: RowResult): WriteResult {
  if (result === 'changed') return CHANGED;
  if (result === 'busy') return BUSY;
  return result instanceof Error ? { outcome: 'failed', reason: result.wording } : APPLIED;
}

/** Whether each change's record is still in Redis as it was read. */
async function basesHold(redis: RedisStore, changes: SqlChange[], byEngine = false): Promise<boolean[]> {
  const checks = changes.map(({ basis }) => (basis && (basis.essential || !byEngine) ? basis.checks : []));
  const reads = checks.flat().map((check) => check.read);
  const replies = reads.length > 0 ? await redis.batch(reads) : [];
  let next = 0;
  return checks.map((own) => own.map((check) => holds(check, itemAt(replies, next++))).every(Boolean));
}

function withWayBack(change: SqlChange, backward: RowWrite): SqlChange {
  const { transfer } = change.forward;
  if (!transfer) return { ...change, backward };
  const { key, writes, opposite } = transfer;
  return { ...change, backward: { ...backward, transfer: { key, writes: opposite, opposite: writes } } };
}

const bytesToRestore = (made: SqlChange[]): number =>
  made.flatMap(({ backward }) => backward?.set ?? []).reduce((sum, [, cell]) => sum + (cell?.length ?? 0), 0);

/** Makes Redis's half of the transfers among changes that are committed. Gives the reason for each that it refused. */
async function completeTransfers(redis: RedisStore, due = new Map<SqlChange['forward'], GuardedChange>()) {
  const results = due.size > 0 ? await writeGuarded(redis, [...due.values()]) : [];
  const writes = [...due.keys()];
  return new Map(
    results.flatMap((result, at) =>
      result instanceof Error
        ? [[itemAt(writes, at), msg('repair.amountsNotInRedis', { message: result.wording })]]
        : [],
    ),
  );
}

/**
 * Makes row changes, with their before-images on disk before they commit. They share one transaction unless one needs a
 * lock that someone else holds. That ends the transaction at once, and the changes are tried again by halves, so that
 * Keyrow does not wait while it holds a lock and a busy record holds up no other.
 */
export async function writeSqlChanges(
  redis: RedisStore,
  table: Table,
  changes: SqlChange[],
  options: WriteOptions,
): Promise<WriteResult[]> {
  const { journal, byEngine, beforeCommit, transfers } = options;
  const mustNotCascade = !options.cascades && changes.some(({ forward }) => !forward.set);
  const cascades = mustNotCascade ? await cascadesFrom(table) : [];
  const links = await linksOf(table);
  const results = new Map<SqlChange, WriteResult>();
  const removalSize = new BatchSize(UNLIMITED);

  const transact = (group: SqlChange[]) =>
    table.sql.transaction('write', async (session) => {
      const rowResults: RowResult[] = [];
      for (const batch of inBatches(group, ROWS_PER_STATEMENT)) {
        const stillWanted = () => basesHold(redis, batch, byEngine);
        const writes = batch.map(({ forward }) => forward);
        rowResults.push(...(await new RowWriter(table, session, writes, links).write(cascades, stillWanted)));
      }
      const outcomes = new Map(group.map((change, at) => [change, resultOf(itemAt(rowResults, at))]));
      await beforeCommit?.(
        session,
        changes.map((change) => outcomes.get(change) ?? BUSY),
      );
      const made = group.flatMap((change, at) => {
        const result = itemAt(rowResults, at);
        return typeof result === 'object' && 'backward' in result ? withWayBack(change, result.backward) : [];
      });
      const due = await transfers?.note(session, made);
      return { outcomes, made, due, confirm: await journal?.intend(made) };
    });

  async function write(group: SqlChange[]): Promise<void> {
    const committed = await transact(group).catch((error) => {
      if (!isFault(error, 'lockConflict')) throw error;
    });
    if (!committed) {
      for (const half of group.length > 1 ? inBatches(group, Math.ceil(group.length / 2)) : []) await write(half);
      return;
    }
    const { outcomes, made, due, confirm } = committed;
    removalSize.observe(made.length, bytesToRestore(made));
    const refused = await completeTransfers(redis, due);
    // Unconfirmed, the undo stays cut short in History until another has moved those amounts.
    if (refused.size === 0) await confirm?.([...made.keys()]);
    for (const [change, outcome] of outcomes) {
      const reason = refused.get(change.forward);
      results.set(change, reason === undefined ? outcome : { outcome: 'failed', reason });
    }
  }

  // Where an insert may have to wait after all, it holds no lock on a row that the application knows of.
  const isApart = ({ forward }: SqlChange) => !forward.expect && table.sql.dialect.mayWaitForLocks;
  // A row that is deleted is read whole, for its way back, and may be far larger than the part that was compared.
  const isUnmeasured = ({ forward: { set } }: SqlChange) => !set && table.columns.length < table.info.columns.length;
  for (const group of removalSize.split(changes.filter(isUnmeasured))) await write(group);
  const others = changes.filter((change) => !isUnmeasured(change));
  for (const group of [others.filter((change) => !isApart(change)), others.filter(isApart)]) {
    if (group.length > 0) await write(group);
  }
  return changes.map((change) => results.get(change) ?? BUSY);
}

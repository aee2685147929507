import { setTimeout as sleep } from 'node:timers/promises';
import { inBatches, itemAt } from '../../shared/batches.ts';
import type { SqlChange } from '../history/change.ts';
import { holds } from '../redis/guarded-change.ts';
import type { RedisStore } from '../redis/store.ts';
import { errnoOf } from '../sql/failures.ts';
import { type RowResult, RowWriter } from '../sql/row-writer.ts';
import { cascadesFrom } from '../sql/side-effects.ts';
import type { Table } from '../sql/table.ts';
import { APPLIED, BUSY, CHANGED, type WriteOptions, type WriteResult } from './write-result.ts';

/** An update chooses each row's value from a list, so its cost grows with the square of this. */
const ROWS_PER_STATEMENT = 200;
const DEADLOCK = 1213;
const ATTEMPTS = 4;

function resultOf(result: RowResult): WriteResult {
  if (result === 'changed') return CHANGED;
  if (result === 'busy') return BUSY;
  return result instanceof Error ? { outcome: 'failed', reason: result.message } : APPLIED;
}

/** Whether each change's record is still in Redis as it was read. */
async function basesHold(redis: RedisStore, changes: SqlChange[], essentialOnly = false): Promise<boolean[]> {
  const checks = changes.map(({ basis }) => (basis && (basis.essential || !essentialOnly) ? basis.checks : []));
  const reads = checks.flat().map((check) => check.read);
  const replies = reads.length > 0 ? await redis.batch(reads) : [];
  let next = 0;
  return checks.map((own) => own.map((check) => holds(check, itemAt(replies, next++))).every(Boolean));
}

/** Makes row changes in one transaction. The before-images are on disk before it commits. */
export async function writeSqlChanges(
  redis: RedisStore,
  table: Table,
  changes: SqlChange[],
  options: WriteOptions,
): Promise<WriteResult[]> {
  const { journal, essentialOnly, beforeCommit } = options;
  const mustNotCascade = !options.cascades && changes.some(({ forward }) => !forward.set);
  const cascades = mustNotCascade ? await cascadesFrom(table) : [];

  const attempt = () =>
    table.sql.transaction('write', async (session) => {
      const rowResults: RowResult[] = [];
      for (const batch of inBatches(changes, ROWS_PER_STATEMENT)) {
        const stillWanted = () => basesHold(redis, batch, essentialOnly);
        rowResults.push(
          ...(await new RowWriter(table, session).write(
            batch.map(({ forward }) => forward),
            { cascades, stillWanted },
          )),
        );
      }
      const results = rowResults.map(resultOf);
      await beforeCommit?.(session, results);
      const made = changes.flatMap((change, at) => {
        const result = itemAt(rowResults, at);
        return typeof result === 'object' && 'backward' in result ? [{ ...change, backward: result.backward }] : [];
      });
      return { results, made, confirm: await journal?.intend(made) };
    });

  for (let tries = 1; ; tries++) {
    try {
      const { results, made, confirm } = await attempt();
      await confirm?.([...made.keys()]);
      return results;
    } catch (error) {
      if (tries === ATTEMPTS || !(error instanceof Error) || errnoOf(error.cause) !== DEADLOCK) throw error;
      await sleep(20 * 2 ** tries);
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../../shared/errors.ts';
import { logStatus, visibleLogEnd } from './binlog.ts';
import { textRows } from './catalog.ts';
import type { SqlStore } from './store.ts';

/** The time that a commit is given to show, where the server cannot be asked. */
export const COMMIT_GRACE_MS = 250;
const TIMEOUT_MS = 1000;
const LONGEST_REST_MS = 20;

/** Yields for as long as a commit that was in the log when it began may be hidden. */
type Probe = AsyncGenerator<void>;

async function counter(sql: SqlStore, name: string): Promise<number> {
  const [[, value] = []] = await textRows(sql, `SHOW GLOBAL STATUS LIKE '${name}'`);
  return Number(value ?? 0);
}

/** MariaDB says where its last visible commit ends. */
async function* byPosition(sql: SqlStore): Probe {
  const logged = await logStatus(sql);
  while (logged.file) {
    const { file, offset } = await visibleLogEnd(sql);
    if ((file.localeCompare(logged.file, 'en', { numeric: true }) || offset - logged.offset) >= 0) return;
    yield;
  }
}

/** On MySQL a transaction owns its GTID from just before it is logged until it is visible. */
async function* byOwnedGtids(sql: SqlStore): Probe {
  const ask = async () => (await textRows(sql, 'SELECT @@GLOBAL.gtid_owned, @@GLOBAL.gtid_mode'))[0] ?? [];
  const [owned, mode] = await ask();
  if (owned) {
    // Such as `uuid:7#21:8#22`, with each owner's thread after the `#`.
    const gtids = owned.replace(/#\d+/g, '').replace(/[^\w:,-]/g, '');
    const isExecuted = `SELECT GTID_SUBSET('${gtids}', @@GLOBAL.gtid_executed)`;
    // One that is rolled back is never executed.
    while ((await textRows(sql, isExecuted))[0]?.[0] !== '1' && (await ask())[0]) yield;
  }
  if (mode !== 'ON') yield* byAnonymousCount(sql);
}

/**
 * Without GTIDs MySQL only counts such transactions. They show in the order of the log, so once the count has fallen by
 * its first value in all, every one of the first has shown. Falls between two looks go unseen, which only prolongs it.
 */
async function* byAnonymousCount(sql: SqlStore): Probe {
  const ask = () => counter(sql, 'Ongoing_anonymous_transaction_count');
  let last = await ask();
  for (let left = last; left > 0; ) {
    yield;
    const count = await ask();
    left -= Math.max(0, last - count);
    last = count;
  }
}

/**
 * A commit reaches the binary log a moment before reads can see it. This waits until every commit that is in the log now
 * is visible, so that a plain read after it is enough, in any table, and no row is locked. It resolves to false if one
 * stays hidden for a second, as when semi-synchronous replication stalls.
 */
export async function awaitLoggedCommits(sql: SqlStore): Promise<boolean> {
  const startedAt = performance.now();
  try {
    for await (const _ of sql.flavor === 'mariadb' ? byPosition(sql) : byOwnedGtids(sql)) {
      const waitedMs = performance.now() - startedAt;
      if (waitedMs > TIMEOUT_MS) return false;
      await sleep(Math.min(LONGEST_REST_MS, waitedMs / 10));
    }
  } catch (error) {
    // Only a reader of Kafka may lack the right to ask where MariaDB's log ends.
    if (!hasCode(error, 'denied')) throw error;
    await sleep(COMMIT_GRACE_MS);
  }
  return true;
}

/** How many XA transactions the server has committed since it started. */
export const xaCommitCount = (sql: SqlStore): Promise<number> => counter(sql, 'Com_xa_commit');

import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../../../shared/errors.ts';
import { textRows } from '../catalog.ts';
import type { Connections } from '../database.ts';
import { COMMIT_GRACE_MS, type Probe, untilShown } from '../hidden-commits.ts';
import { logStatus, type MysqlServer, visibleLogEnd } from './binlog.ts';

export async function statusCounter(sql: Connections, name: string): Promise<number> {
  const [[, value] = []] = await textRows(sql, `SHOW GLOBAL STATUS LIKE '${name}'`);
  return Number(value ?? 0);
}

/** MariaDB says where its last visible commit ends. */
async function* byPosition(sql: MysqlServer): Probe {
  const logged = await logStatus(sql);
  while (logged.file) {
    const { file, offset } = await visibleLogEnd(sql);
    if ((file.localeCompare(logged.file, 'en', { numeric: true }) || offset - logged.offset) >= 0) return;
    yield;
  }
}

/** On MySQL a transaction owns its GTID from just before it is logged until it is visible. */
async function* byOwnedGtids(sql: MysqlServer): Probe {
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
async function* byAnonymousCount(sql: MysqlServer): Probe {
  const ask = () => statusCounter(sql, 'Ongoing_anonymous_transaction_count');
  let last = await ask();
  for (let left = last; left > 0; ) {
    yield;
    const count = await ask();
    left -= Math.max(0, last - count);
    last = count;
  }
}

export async function awaitLoggedCommits(sql: MysqlServer): Promise<boolean> {
  try {
    return await untilShown(sql.brand === 'MariaDB' ? byPosition(sql) : byOwnedGtids(sql));
  } catch (error) {
    // Only a reader of Kafka may lack the right to ask where MariaDB's log ends.
    if (!hasCode(error, 'denied')) throw error;
    await sleep(COMMIT_GRACE_MS);
    return true;
  }
}

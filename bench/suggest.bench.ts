import { createServices } from '../electron/api/services.ts';
import { searchMappings } from '../electron/features/suggest/search.ts';
import { printText } from '../electron/shells/cli/output.ts';
import { openStores, openWorkspace } from '../electron/workspace/open.ts';
import { inBatches } from '../shared/batches.ts';
import { benchmark, race, scaled } from './harness.ts';
import { expectCount } from './keyrow.ts';

const TABLES = 200;
const STALE_EVERY = 1000;
const range = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
const rowOf = (table: number, id: number) => ({
  id,
  name: `item ${table}-${id}`,
  price: `${table + id}.50`,
  stock: (id * table) % 97,
});

/** What a window waits for after connecting: suggestions, their comparisons with the settle time, and coverage. */
async function firstComparison(world) {
  const workspace = await openWorkspace(await world.writeConfig({}), { host: world.host });
  for await (const state of createServices(workspace).firstComparison.follow()) {
    if (state.phase === 'searching' || state.phase === 'comparing') continue;
    await workspace.close();
    printText(`${state.phase}: ${state.checked} of ${state.keys} keys checked, ${state.counts.different} stale`);
    return state.counts.different;
  }
}

/**
 * Tables have the same columns and the same ids, so only values tell them apart. A fifth of the keys mirror nothing, and
 * every cached table has some stale ones.
 */
function suggesting(title: string, cached: number, prefixOf: (table: number) => string) {
  benchmark(`Suggesting mappings among ${TABLES} tables: ${title}`, async (world) => {
    const keys = scaled(1_000_000);
    const rows = Math.ceil((keys * 0.8) / cached);
    const isCached = (table: number) => table % (TABLES / cached) === 0;
    for (const table of range(TABLES)) {
      await world.query(
        `CREATE TABLE table${table} (id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(12,2), stock INT)`,
      );
      for (const ids of inBatches(range(isCached(table) ? rows : Math.min(rows, 2000)), 5000)) {
        const records = ids.map((id) => rowOf(table, id));
        await world.query(`INSERT INTO table${table} VALUES ?`, [records.map(Object.values)]);
        if (!isCached(table)) continue;
        const commands = records.map((record) => {
          const key = `${prefixOf(table)}:${record.id}`;
          return table % 3 ? ['hset', key, record] : ['set', key, JSON.stringify(record)];
        });
        await world.redis.pipeline(commands).exec();
      }
      await world.query(`UPDATE table${table} SET stock = stock + 1 WHERE id % ${STALE_EVERY} = 1`);
    }
    for (const ids of inBatches(range(Math.ceil(keys / 10)), 5000)) {
      await world.redis.mset(
        ids.flatMap((id) => [`lock:${id}`, '1', `session:${crypto.randomUUID()}`, `{"id":${id}}`]),
      );
    }

    const stores = await openStores({ redis: world.redisUrl, sql: world.sqlUrl }, world.host);
    const search = (thorough: boolean) => async () => {
      const { proposals, keysSeen } = await searchMappings(stores, { thorough });
      const right = proposals.filter(
        ({ settings }) => settings.key === `${prefixOf(Number(settings.table.slice(5)))}:{id}`,
      );
      printText(`${right.length} of ${cached} found, ${proposals.length - right.length} wrong, ${keysSeen} keys seen`);
    };
    const listKeys = async () => {
      for await (const _ of stores.redis.scan({ count: 5000 }));
    };
    const stale = cached * Math.ceil(rows / STALE_EVERY);
    const diff = async () => {
      const { lines } = await world.keyrow(['diff', '--json', '--redis', world.redisUrl, '--sql', world.sqlUrl]);
      expectCount(lines.filter(({ type }) => type === 'finding').length, stale);
    };
    // Builds the command line, which is not to be timed.
    await world.keyrow(['--version']);
    await race(
      {
        'SCAN alone': listKeys,
        suggest: search(false),
        'suggest --thorough': search(true),
        'the first comparison': async () => expectCount(await firstComparison(world), stale),
        'diff --redis --sql': diff,
      },
      { items: keys, rounds: 1 },
    );
    await stores.close();
  });
}

suggesting('all cached, under their own names', TABLES, (table) => `table${table}`);
suggesting('ten cached, under unrelated names', 10, (table) => `c${table * 7}`);

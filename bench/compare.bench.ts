import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare } from '../electron/testing/records.ts';
import { servicesOf } from '../electron/testing/services.ts';
import { openWorkspace } from '../electron/workspace/open.ts';
import { benchmark, race, report, scaled } from './harness.ts';
import { expectCount, MIRROR, open, peakMemory, SERVERS } from './keyrow.ts';
import { COLUMNS, dropBytes, fillRedis, fillTable, springDocument, usualDiff } from './reference-shop.ts';
import { openWindow } from './window.ts';

const ROWS = scaled(1_000_000);

const drift = async (world) =>
  (await world.query('UPDATE items SET price = price + 1 WHERE id % 1000 = 1')).affectedRows;

const isSameHash = (hash, row) => COLUMNS.every((column) => hash[column] === String(row[column]));

const diffsOfHashes = (world, workspace, drifted) => ({
  'the usual script, one way': async () => expectCount(await usualDiff(world, 'hgetall', isSameHash), drifted),
  keyrow: async () => expectCount((await compare(workspace)).findings.length, drifted),
});

/** The window compares a workspace's only mapping as it opens. */
async function inWindow(world, when: string) {
  const { page, probe, close } = await openWindow(world, world.configPath);
  const listIs = (state: 'empty' | 'filled') =>
    page.waitForFunction(
      (isFilled) => isFilled === !!document.querySelector('[role=gridcell]')?.parentElement.textContent,
      state === 'filled',
    );
  await listIs('filled');
  report(`first finding on screen, from loading the page, ${when}`, await page.evaluate('performance.now()'), 'ms');
  await page.getByText(/records compared in/).waitFor();
  report(`peak memory of the window's backend, ${when}`, (await probe()).peak, 'MB');

  const pressedAt = performance.now();
  await page.getByRole('button', { name: 'Compare again' }).click();
  await listIs('empty');
  await listIs('filled');
  report(`first finding on screen, from pressing Compare again, ${when}`, performance.now() - pressedAt, 'ms');
  await close();
}

/** A comparison as the window's backend runs it. */
async function responsiveness(world, workspace) {
  const comparisons = servicesOf(workspace).comparisons;
  const delay = monitorEventLoopDelay({ resolution: 1 });
  await world.redis.config('SET', 'slowlog-log-slower-than', 1000, 'slowlog-max-len', 100_000);
  await world.redis.slowlog('RESET');
  delay.enable();
  comparisons.start('items');
  while (comparisons.states.items.phase === 'running') await sleep(20);
  delay.disable();
  report('event-loop delay p99', delay.percentile(99) / 1e6, 'ms');
  const calls = (await world.redis.slowlog('GET', -1)).map((entry) => entry[2] / 1000);
  report('longest Redis call', Math.max(1, ...calls), 'ms');
  report('Redis calls over 10 ms', calls.filter((ms) => ms > 10).length, '');

  comparisons.start('items');
  await sleep(200);
  const cancelledAt = performance.now();
  comparisons.cancel('items');
  for (let last = '', now = 'unread'; now !== last; await sleep(20)) {
    [last, now] = [now, /cmdstat_hgetall:calls=(\d+)/.exec(await world.redis.info('commandstats'))[1]];
  }
  report('cancel, until Redis is left alone', performance.now() - cancelledAt, 'ms');
}

benchmark(
  'PostgreSQL: full two-way diff of hashes, 0.1 % drifted',
  async (world) => {
    await fillTable(world, ROWS);
    await fillRedis(world, (row) => ['hset', `item:${row.id}`, row]);
    const drifted = (await world.query('UPDATE items SET price = price + 1 WHERE id % 1000 = 1 RETURNING id')).length;
    await race(diffsOfHashes(world, await open(world), drifted), { items: ROWS });
  },
  { dialect: 'postgres', sqlArgs: ['--shared_buffers=512MB'] },
);

benchmark(
  'Full two-way diff of hashes, 0.1 % drifted',
  async (world) => {
    await fillTable(world, ROWS);
    await fillRedis(world, (row) => ['hset', `item:${row.id}`, row]);
    const drifted = await drift(world);
    const workspace = await open(world);
    await race(
      {
        ...diffsOfHashes(world, workspace, drifted),
        'floor: both stores read and dropped': () => dropBytes(world, ROWS),
      },
      { items: ROWS },
    );
    await responsiveness(world, workspace);
    report('peak memory of keyrow diff', await peakMemory(world, ['diff']), 'MB');
    await inWindow(world, '0.1 % drifted');
    await world.query('UPDATE items SET stock = stock + 1');
    report('peak memory when every record differs', await peakMemory(world, ['diff']), 'MB');
    await inWindow(world, 'when every record differs');
  },
  SERVERS,
);

benchmark(
  "The same as JSON documents in Spring's spelling",
  async (world) => {
    await fillTable(world, ROWS);
    await fillRedis(world, (row) => ['set', `item:${row.id}`, springDocument(row)]);
    const drifted = await drift(world);
    const workspace = await open(world, { ...MIRROR, layout: 'json', timezone: 'UTC' });
    const isSame = (text, row) => {
      const item = JSON.parse(text);
      return (
        item.id === row.id &&
        item.sku === row.sku &&
        item.name === row.name &&
        item.price[1] === Number(row.price) &&
        item.stock === row.stock &&
        item.active === Boolean(row.active) &&
        item.categoryId === row.category_id &&
        item.updatedAt === Date.parse(`${row.updated_at}Z`)
      );
    };
    await race(
      {
        'the script with JSON.parse': async () => expectCount(await usualDiff(world, 'get', isSame), drifted),
        keyrow: async () => expectCount((await compare(workspace)).findings.length, drifted),
      },
      { items: ROWS },
    );
  },
  SERVERS,
);

benchmark(
  'A small cache of a large table, and ten times the data',
  async (world) => {
    const keys = scaled(10_000);
    await fillTable(world, scaled(5_000_000));
    await world.query(`CREATE TABLE few LIKE items; INSERT INTO few SELECT * FROM items WHERE id % 500 = 0`);
    await fillRedis(world, (row) => ['hset', `item:${row.id}`, row], 'few');
    const cache = { ...MIRROR, coverage: 'partial' };
    const [small, large] = [await open(world, { ...cache, table: 'few' }), await open(world, cache)];
    await race(
      { 'as many rows as keys': () => compare(small), '500 times as many rows': () => compare(large) },
      { items: keys, rounds: 7 },
    );

    await world.redis.flushall();
    await world.query(`CREATE TABLE tenth LIKE items; INSERT INTO tenth SELECT * FROM items WHERE id <= ${ROWS / 10};
      CREATE TABLE whole LIKE items; INSERT INTO whole SELECT * FROM items WHERE id <= ${ROWS}`);
    const ways = {};
    for (const [db, table] of ['tenth', 'whole'].entries()) {
      await world.redis.select(db);
      await fillRedis(world, (row) => ['hset', `item:${row.id}`, row], table);
      const path = await world.writeConfig(
        { items: { ...MIRROR, table } },
        { redis: world.redisUrl.replace(/0$/, db) },
      );
      const workspace = await openWorkspace(path, { host: world.host });
      world.onClose(() => workspace.close());
      ways[table === 'tenth' ? 'a tenth of the records' : 'all of them'] = () => compare(workspace);
    }
    await race(ways, { items: ROWS });
  },
  SERVERS,
);

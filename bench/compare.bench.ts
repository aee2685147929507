import { randomBytes } from 'node:crypto';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { useCluster } from '../electron/testing/cluster.ts';
import { compare } from '../electron/testing/records.ts';
import { servicesOf } from '../electron/testing/services.ts';
import { openWorkspace } from '../electron/workspace/open.ts';
import { distantPort } from './distant-port.ts';
import { benchmark, printRace, race, report, scaled } from './harness.ts';
import { diffs, expectCount, MIRROR, open, peakMemory, SERVERS } from './keyrow.ts';
import { COLUMNS, diffByKeys, fillRedis, fillTable, pages, springDocument, usualDiff } from './reference-shop.ts';
import { javaItem, pickledItem } from './serialized-items.ts';
import { openWindow } from './window.ts';

const ROWS = scaled(1_000_000);
const FEWER_ROWS = scaled(100_000);
const CACHE = { ...MIRROR, coverage: 'partial' };

async function drift(world, count: number) {
  await world.query('UPDATE items SET price = price + 1 WHERE id % 1000 = 1');
  return Math.ceil(count / 1000);
}

const asHash = (row) => ['hset', `item:${row.id}`, row];
const isSameHash = (hash, row) => COLUMNS.every((column) => hash[column] === String(row[column]));

/** Rows and their hashes, of which 0.1 % have drifted. Gives how many those are. */
async function fillHashes(world, count: number) {
  await fillTable(world, count);
  await fillRedis(world, asHash);
  return drift(world, count);
}

const byRows = (stores, drifted: number) => ({
  'a script by rows, one way': async () => expectCount(await usualDiff(stores, 'hgetall', isSameHash), drifted),
});

const callsOf = async (world, command: string) =>
  Number(new RegExp(`cmdstat_${command}:calls=(\\d+)`).exec(await world.redis.info('commandstats'))?.[1] ?? 0);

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
  for (let last = -1, now = 0; now !== last; await sleep(20)) {
    [last, now] = [now, await callsOf(world, 'hgetall')];
  }
  report('cancel, until Redis is left alone', performance.now() - cancelledAt, 'ms');
}

benchmark(
  'Hashes, with coverage: full and then partial',
  async (world) => {
    const drifted = await fillHashes(world, ROWS);
    await race({ ...byRows(world, drifted), ...(await diffs(world, MIRROR, drifted)) }, { items: ROWS });
    const byKeys = async () => expectCount(await diffByKeys(world, isSameHash), drifted);
    await race({ 'a script by SCAN and IN': byKeys, ...(await diffs(world, CACHE, drifted)) }, { items: ROWS });
    await responsiveness(world, await open(world));
    report('peak memory of keyrow diff', await peakMemory(world, ['diff']), 'MB');
  },
  SERVERS,
);

benchmark(
  "JSON in Spring's spelling",
  async (world) => {
    await fillTable(world, ROWS);
    await fillRedis(world, (row) => ['set', `item:${row.id}`, springDocument(row)]);
    const drifted = await drift(world, ROWS);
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
        'a script with JSON.parse': async () => expectCount(await usualDiff(world, 'get', isSame), drifted),
        ...(await diffs(world, { ...MIRROR, layout: 'json', timezone: 'UTC' }, drifted)),
      },
      { items: ROWS },
    );
  },
  SERVERS,
);

benchmark(
  'PostgreSQL',
  async (world) => {
    const drifted = await fillHashes(world, ROWS);
    await race({ ...byRows(world, drifted), ...(await diffs(world, MIRROR, drifted)) }, { items: ROWS });
  },
  { dialect: 'postgres', sqlArgs: ['--shared_buffers=512MB'] },
);

benchmark(
  'Servers 20 ms away',
  async (world) => {
    const drifted = await fillHashes(world, FEWER_ROWS);
    world.sqlPort = await distantPort(world, world.sqlPort, 20);
    world.sql = await world.connectSql();
    const redisUrl = `redis://127.0.0.1:${await distantPort(world, world.redisServer.port, 20)}/0`;
    const redis = new Redis(redisUrl, { protocol: 2 });
    world.onClose(() => redis.disconnect());
    const script = byRows({ redis, query: (statement) => world.query(statement) }, drifted);
    await race({ ...script, ...(await diffs(world, MIRROR, drifted, { redis: redisUrl })) }, { items: FEWER_ROWS });
  },
  SERVERS,
);

benchmark(
  'Thirty mappings among other keys',
  async (world) => {
    const names = Array.from({ length: 30 }, (_, at) => `kind${at}`);
    await fillTable(world, 300);
    for (const name of names) await fillRedis(world, (row) => ['hset', `${name}:${row.id}`, row]);
    for (let from = 0; from < ROWS; from += 5000) {
      await world.redis.mset(Array.from({ length: 5000 }, (_, at) => [`session:${from + at}`, 1]).flat());
    }
    await world.writeConfig(Object.fromEntries(names.map((name) => [name, { ...CACHE, key: `${name}:{id}` }])));
    const { page, close } = await openWindow(world, world.configPath);
    await page.getByRole('navigation').getByRole('button', { name: 'Overview' }).click();
    const compareAll = page.getByRole('button', { name: 'Compare all' });
    await compareAll.waitFor();

    const ways = {
      'a script with one SCAN': async () => expectCount(await diffByKeys(world, isSameHash, 'kind*'), 0),
      'keyrow diff': async () => expectCount((await world.keyrow(['diff', '--json'])).status, 0),
      'Compare all, in the window': async () => {
        const before = await callsOf(world, 'hgetall');
        await compareAll.click();
        while ((await callsOf(world, 'hgetall')) < before + names.length * 300) await sleep(20);
        await page
          .getByText('300 equal')
          .nth(names.length - 1)
          .waitFor();
      },
    };
    await race(ways, { items: names.length * 300 });
    for (const [name, run] of Object.entries(ways)) {
      const before = await callsOf(world, 'scan');
      await run();
      report(`SCAN calls of ${name}`, (await callsOf(world, 'scan')) - before, '');
    }
    await close();
  },
  SERVERS,
);

benchmark(
  'Memory with large records',
  async (world) => {
    const shapes = {
      'values of 1 MB': { most: scaled(1000), columns: 1, type: 'MEDIUMTEXT', length: 2 ** 20 },
      '200 columns': { most: scaled(50_000), columns: 199, type: 'VARCHAR(70)', length: 16 },
    };
    for (const [name, { most, columns, type, length }] of Object.entries(shapes)) {
      const names = Array.from({ length: columns }, (_, at) => `c${at}`);
      const cells = Object.fromEntries(names.map((column) => [column, randomBytes(length / 2).toString('hex')]));
      await world.query(`DROP TABLE IF EXISTS items;
        CREATE TABLE items (id INT PRIMARY KEY, ${names.map((column) => `${column} ${type}`)})`);
      await world.query('INSERT INTO items VALUES (1, ?)', [Object.values(cells)]);
      await world.redis.multi().flushall().hset('item:1', cells).exec();
      await world.writeConfig({ items: MIRROR });
      let have = 1;
      for (const rows of [Math.ceil(most / 10), most]) {
        for (; have < rows; have = Math.min(rows, have * 2)) {
          await world.query(`INSERT INTO items SELECT id + ${have}, ${names} FROM items WHERE id + ${have} <= ${rows}`);
        }
        await world.redis.eval("for id = 2, ARGV[1] do redis.call('COPY', 'item:1', 'item:' .. id) end", 0, rows);
        expectCount((await world.keyrow(['diff', '--json'])).lines[0].equal, rows);
        report(`peak memory of keyrow diff, ${rows} rows with ${name}`, await peakMemory(world, ['diff']), 'MB');
        await world.query('UPDATE items SET c0 = REVERSE(c0)');
        report('the same when every record differs', await peakMemory(world, ['diff']), 'MB');
        await world.query('UPDATE items SET c0 = REVERSE(c0)');
      }
    }
  },
  SERVERS,
);

benchmark(
  'Other ids and values',
  async (world) => {
    await fillTable(world, FEWER_ROWS);
    const withId = async (columns: string, cells: string, key: string) => {
      await world.query(`DROP TABLE IF EXISTS other;
        CREATE TABLE other (${columns}, KEY (id)) SELECT ${cells}, items.* FROM items ORDER BY 1`);
      const spell = (row) => key.replace(/\{(\w+)\}/g, (_, column) => row[column]);
      await fillRedis(world, (row) => ['hset', spell(row), row], 'other');
      return { table: 'other', key };
    };
    const withValues = async (commandFor, settings = {}) => {
      await fillRedis(world, commandFor);
      return { timezone: 'UTC', ...settings };
    };
    const asString = (serialize) => withValues((row) => ['set', `item:${row.id}`, serialize(row)], { layout: 'json' });
    const kinds = {
      'hashes by number': () => withValues(asHash),
      'text ids': () => withId('code VARCHAR(32) PRIMARY KEY', 'MD5(id) AS code', 'item:{code}'),
      UUIDs: () => withId('uuid CHAR(36) PRIMARY KEY', 'UUID() AS uuid', 'item:{uuid}'),
      'composite ids': () =>
        withId(
          'shop INT, line INT, PRIMARY KEY (shop, line)',
          'id DIV 50 AS shop, id % 50 AS line',
          'item:{shop}:{line}',
        ),
      'Java objects': () => asString(javaItem),
      pickles: () => asString(pickledItem),
      'a cluster': async () => {
        await useCluster(world);
        for await (const rows of pages(world))
          await Promise.all(rows.map((row) => world.redis.hset(`item:${row.id}`, row)));
      },
    };
    const times = {};
    for (const [name, fill] of Object.entries(kinds)) {
      await world.redis.flushall();
      const workspace = await open(world, { ...CACHE, ...(await fill()) });
      times[name] = [];
      for (let round = 0; round < 3; round++) {
        const start = performance.now();
        expectCount((await compare(workspace)).equal, FEWER_ROWS);
        times[name].push(performance.now() - start);
      }
    }
    printRace(times, FEWER_ROWS);
  },
  SERVERS,
);

benchmark(
  'In the window',
  async (world) => {
    await fillHashes(world, ROWS);
    await world.writeConfig({ items: MIRROR });
    await inWindow(world, '0.1 % drifted');
    await world.query('UPDATE items SET stock = stock + 1');
    report('peak memory of keyrow diff when every record differs', await peakMemory(world, ['diff']), 'MB');
    await inWindow(world, 'when every record differs');
  },
  SERVERS,
);

benchmark(
  'A small cache of a large table, and ten times the data',
  async (world) => {
    const keys = scaled(10_000);
    await fillTable(world, scaled(5_000_000));
    await world.query(`CREATE TABLE few LIKE items; INSERT INTO few SELECT * FROM items WHERE id % 500 = 0`);
    await fillRedis(world, asHash, 'few');
    const [small, large] = [await open(world, { ...CACHE, table: 'few' }), await open(world, CACHE)];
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
      await fillRedis(world, asHash, table);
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

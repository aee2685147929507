import { expect, onTestFinished, vi } from 'vitest';
import { Connection } from '../../stores/sql/connection.ts';
import { GrowingColumn } from '../../stores/sql/growing-column.ts';
import {
  createItems,
  engineOf,
  idsUpTo,
  linesBecome,
  NOTIFYING,
  openIn,
  saving,
  startEngine,
  whileStopped,
} from '../../testing/engines.ts';
import { createStock, mirrorOf, openMirror } from '../../testing/mirror.ts';
import { applied, reconciling, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { StampSet } from './feeds/timestamps-set.ts';
import { SchemaWatcher } from './schema-watcher.ts';

const statusOf = async (world, name) => Number((await world.query(`SHOW GLOBAL STATUS LIKE '${name}'`))[0].Value);

test('forty engines never use more than 20 connections, even as they start together', async ({ makeWorld }) => {
  const world = await makeWorld({ redisArgs: NOTIFYING, sqlArgs: [] });
  const mappings = {};
  for (const at of idsUpTo(40)) {
    const table = `t${at}`;
    await createStock(world, table, 1);
    const saves = { table, key: `${table}:{id}`, truth: 'redis', sync: { feed: 'keyspace' } };
    mappings[table] = at % 2 ? saves : mirrorOf(table, { feed: 'binlog' });
  }
  await world.query('FLUSH STATUS');
  const others = await statusOf(world, 'Threads_connected');
  const workspace = await openIn(world, mappings);
  const engines = Object.keys(mappings).map((name) => engineOf(workspace, name));
  for (const engine of engines) engine.start();
  for (const engine of engines) await engine.reaches('live');
  expect((await statusOf(world, 'Max_used_connections')) - others).toBeLessThanOrEqual(20);
});

test('watching the schema scans nothing, and still sees a new column or encoding', async ({ world, open }) => {
  await createStock(world, 'stock', 0);
  const watcher = new SchemaWatcher(await bindMapping(await open({ stock: mirrorOf('stock') }), 'stock'));
  const hasChanged = () => {
    watcher.suspect();
    return watcher.hasChanged();
  };
  await world.redis.config('RESETSTAT');
  expect(await hasChanged()).toBe(false);
  await world.query('ALTER TABLE stock ADD note INT');
  expect(await hasChanged()).toBe(true);
  expect(await world.redis.info('commandstats')).not.toContain('cmdstat_scan');

  await world.query('ALTER TABLE stock DROP note');
  await world.redis.hset(Buffer.from('\xac\xed\0\x05t\0\x07stock:1', 'latin1'), 'stock', 5);
  await expect.poll(hasChanged).toBe(true);
});

test('an idle poll does not read its last rows again', async ({ world }) => {
  await createStock(world, 'stock', 3, "at DATETIME DEFAULT '2020-01-01'");
  const sync = { feed: 'poll', column: 'at', every: '20ms' };
  const { start, inStep } = await openMirror(world, { stock: mirrorOf('stock', sync) });
  await start();
  const [polls, reads] = ['sight', 'idsFrom'].map((method) => vi.spyOn(GrowingColumn.prototype, method));
  onTestFinished(() => vi.restoreAllMocks());
  await expect.poll(() => polls.mock.calls.length).toBeGreaterThan(10);
  expect(reads).not.toHaveBeenCalled();
  await world.query('UPDATE stock SET stock = 6, at = NOW() WHERE id = 1');
  await inStep();
});

test.for([false, true])('idle timestamps are not read again, with deletes %s', async (deletes, { world, open }) => {
  await createItems(world, 2);
  const write = (id) => world.redis.multi().hset(`item:${id}`, 'stock', 6).zadd('stamps', Date.now(), id).exec();
  const sync = { feed: 'timestamps', zset: 'stamps', every: '20ms', overlap: '100ms', deletes };
  await startEngine(await open(saving(sync)));
  const [idlePolls, reads] = ['after', 'since'].map((method) => vi.spyOn(StampSet.prototype, method));
  onTestFinished(() => vi.restoreAllMocks());
  await write(1);
  await linesBecome(world, ['1|item 1|6', '2|item 2|5']);
  idlePolls.mockClear();
  await expect.poll(() => idlePolls.mock.calls.length).toBeGreaterThan(0);
  reads.mockClear();
  await expect.poll(() => idlePolls.mock.calls.length).toBeGreaterThan(10);
  expect(reads).not.toHaveBeenCalled();
  await write(2);
  await linesBecome(world, ['1|item 1|6', '2|item 2|6']);
});

test("an engine's notes and questions go with their rows, once no snapshot is expected to bring them back", async ({
  makeWorld,
}) => {
  const world = await makeWorld({ redisArgs: NOTIFYING });
  await createItems(world, 3);
  const engine = await startEngine(await openIn(world, saving({ feed: 'keyspace', deletes: true })));
  const kinds = "SELECT kind, COUNT(*) FROM keyrow_state WHERE kind IN ('key', 'answer', 'parked') GROUP BY kind";
  await whileStopped(engine, () => world.redis.del('item:2'));
  await linesBecome(world, ['answer|1', 'key|3', 'parked|1'], `${kinds} ORDER BY kind`);
  await world.redis.del('item:1');
  await world.query('DELETE FROM items WHERE id = 2');
  await linesBecome(world, ['3|item 3|5']);
  engine.runNow();
  await linesBecome(world, ['2'], `SELECT COUNT(*) FROM keyrow_state WHERE content LIKE '%"state":"deleted"%'`);
  await linesBecome(world, ['key|3'], kinds);

  const eightDaysAgo = Date.now() - 8 * 86_400_000;
  const aged = `JSON_SET(CONVERT(content USING utf8mb4), '$.at', ${eightDaysAgo})`;
  await whileStopped(engine, () => world.query(`UPDATE keyrow_state SET content = ${aged} WHERE kind = 'key'`));
  await linesBecome(world, ['key|1'], kinds);
});

test('the binary log is still read after wait_timeout', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await createStock(world, 'stock', 0);
  await world.query('SET GLOBAL wait_timeout = 1');
  const { start, inStep } = await openMirror(world, { stock: mirrorOf('stock', { feed: 'binlog' }) });
  await start();
  const readers = () =>
    world.query("SELECT id FROM information_schema.processlist WHERE command = 'Binlog Dump' ORDER BY id DESC LIMIT 1");
  const before = await readers();
  await world.query('DO SLEEP(2); INSERT INTO stock VALUES (1, 5)');
  await inStep();
  expect(await readers()).toEqual(before);
});

/** The bytes of each result that the workspace reads from here on, inside a transaction or not. */
function resultSizes() {
  const { mock } = vi.spyOn(Connection.prototype, 'rows');
  onTestFinished(() => vi.restoreAllMocks());
  return () =>
    mock.settledResults.map(({ value }) => [value].flat(2).reduce((sum, cell) => sum + (cell?.length ?? 0), 0));
}

const MB = 2 ** 20;

async function createDocuments(world, count) {
  await createStock(world, 'stock', count, 'body MEDIUMTEXT');
  await world.query(`UPDATE stock SET body = REPEAT('x', ${MB / 4})`);
}

test('an engine reads large records a few megabytes at a time', async ({ world }) => {
  await createDocuments(world, 80);
  const { start } = await openMirror(world, { stock: mirrorOf('stock', { feed: 'binlog' }) });
  const sizes = resultSizes();
  await start();
  await world.query('UPDATE stock SET stock = 6');
  await expect.poll(() => world.redis.hget('stock:80', 'stock')).toBe('6');
  expect(Math.max(...sizes())).toBeGreaterThan(MB);
  expect(Math.max(...sizes())).toBeLessThan(5 * MB);
});

test('a column outside the mapping is read only to delete its row, and undo restores it', async ({ world, open }) => {
  await createDocuments(world, 80);
  const counts = { table: 'stock', key: 'n:{id}', layout: 'string', value: 'stock', truth: 'redis', coverage: 'full' };
  await world.redis.mset(idsUpTo(80).flatMap((id) => [`n:${id}`, 6]));
  const workspace = await open({ counts });
  const sizes = resultSizes();
  const updated = await applied(reconciling(workspace));
  expect([updated.applied, (await applied(undoing(workspace, updated.run))).applied]).toEqual([80, 80]);
  expect(Math.max(...sizes())).toBeLessThan(MB / 4);

  await world.redis.flushall();
  const { run } = await applied(reconciling(workspace, { deletes: true }));
  expect(Math.max(...sizes())).toBeLessThan(5 * MB);
  await applied(undoing(workspace, run));
  await linesBecome(world, [`80|${20 * MB}`], 'SELECT COUNT(*), SUM(LENGTH(body)) FROM stock');
});

import { expect } from 'vitest';
import { applyPlan } from '../../pipeline/repair/apply.ts';
import { planUndo } from '../../pipeline/repair/plan-undo.ts';
import {
  createItems,
  engineOf,
  ITEMS,
  lines,
  linesBecome,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
} from '../../testing/engines.ts';

const KEYSPACE = saving({ feed: 'keyspace', deletes: true });
const STOCKS = 'SELECT stock FROM items WHERE id < 999999 ORDER BY id';

async function resultOf(steps) {
  for (let step = await steps.next(); ; step = await steps.next()) if (step.done) return step.value;
}

test('a first pass that would overwrite rows writes nothing until released, and can then be undone', async ({
  world,
  open,
}) => {
  await createItems(world, 3);
  await world.query('UPDATE items SET stock = 99; DELETE FROM items WHERE id = 3');
  const workspace = await open(KEYSPACE);
  const engine = engineOf(workspace);
  const preview = await resultOf(engine.preview());
  expect(preview).toMatchObject({
    records: 3,
    counts: { update: 2, insert: 1 },
    hold: { cause: 'firstPass', count: 2 },
  });
  expect([await world.redis.keys('keyrow:*'), await lines(world, 'SHOW TABLES')]).toEqual([[], ['items']]);

  engine.start();
  await engine.reaches('held');
  expect(await lines(world, STOCKS)).toEqual(['99', '99']);
  engine.release('another preview');
  await engine.reaches('held');
  engine.release((await resultOf(engine.preview())).id);
  await engine.reaches('live');
  expect(await lines(world, STOCKS)).toEqual(['5', '5', '5']);

  await expect.poll(() => engine.status.releasedRun).toBeDefined();
  await engine.stop();
  await applyPlan(await resultOf(planUndo(workspace, engine.status.releasedRun)));
  expect(await lines(world, STOCKS)).toEqual(['99', '99']);
});

test('a restart from an old snapshot holds the engine, running or not, until the data is put right', async ({
  world,
  open,
}) => {
  await createItems(world, 2);
  const engine = engineOf(await open(KEYSPACE));
  engine.start({ force: true });
  await engine.reaches('live');
  await world.redis.save();
  await world.redis.hset('item:1', 'stock', 99);
  await linesBecome(world, ['99', '5'], STOCKS);

  await world.redisServer.restart();
  await world.redis.hincrby('item:1', 'stock', 1);
  await engine.reaches('held');
  expect(engine.status.hold).toMatchObject({ cause: 'redisReset', count: 1 });
  await engine.stop();
  engine.start();
  await engine.reaches('held');
  expect(await lines(world, STOCKS)).toEqual(['99', '5']);

  await world.redis.hset('item:1', 'stock', 99);
  engine.runNow();
  await engine.reaches('live');
});

test('a restart that lost nothing does not hold it', async ({ world, open }) => {
  await createItems(world, 1);
  await startEngine(await open(KEYSPACE));
  await world.redis.save();
  await world.redisServer.restart();
  await settled(world);
  expect(await lines(world, STOCKS)).toEqual(['5']);
});

test('a swapped database holds it', async ({ world, open }) => {
  await createItems(world, 1);
  const engine = await startEngine(await open(KEYSPACE));
  await world.redis
    .multi()
    .select(1)
    .hset('item:1', { name: 'other', stock: 0 })
    .swapdb(0, 1)
    .select(0)
    .hincrby('item:1', 'stock', 1)
    .exec();
  await engine.reaches('held');
  expect(await lines(world)).toEqual(['1|item 1|5']);
});

test('a changed mapping starts afresh, and a changed setting of the feed does not', async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(KEYSPACE);
  const running = await startEngine(workspace);
  const runWith = async (settings, stock) => {
    await workspace.saveMapping('items', { ...workspace.settings.mappings.items, ...settings }, 'items');
    await running.stop();
    await world.redis.hset('item:1', 'stock', stock);
    return engineOf(workspace).start({ once: true });
  };
  expect(await runWith({ sync: { feed: 'keyspace' } }, 6)).toBe('stopped');
  expect(await runWith({ nullAs: 'none' }, 7)).toBe('held');
  expect(await lines(world, STOCKS)).toEqual(['6']);
});

test('a pass that would remove most of a cache writes nothing until released', async ({ world, open }) => {
  await createItems(world, 300);
  await world.query('DELETE FROM items WHERE id > 10; UPDATE items SET stock = 1');
  const engine = engineOf(await open({ items: { ...ITEMS, truth: 'sql', sync: { feed: 'schedule', every: '1h' } } }));
  expect(await engine.start({ once: true })).toBe('held');
  expect(engine.status.hold).toMatchObject({ cause: 'massRemoval', count: 290 });
  expect(await world.redis.keys('item:*')).toHaveLength(300);
  await engine.start({ once: true, force: true });
  expect(await world.redis.keys('item:*')).toEqual([]);
});

test('a release covers only the rows that its preview showed, as it showed them', async ({ world, open }) => {
  await createItems(world, 6);
  await world.query('UPDATE items SET stock = 99 WHERE id = 1');
  const engine = engineOf(await open(KEYSPACE));
  const releaseAfter = async (statement, coversLater) => {
    const { id } = await resultOf(engine.preview());
    await world.query(statement);
    engine.release(id, coversLater);
  };

  await releaseAfter('UPDATE items SET stock = 99');
  await engine.reaches('held');
  expect(engine.status.hold).toMatchObject({ count: 6, unshown: 5 });
  await releaseAfter('UPDATE items SET stock = 98 WHERE id = 1');
  await engine.reaches('held');
  expect(engine.status.hold).toMatchObject({ count: 6, unshown: 1 });
  expect(await lines(world, 'SELECT MIN(stock) FROM items')).toEqual(['98']);

  await releaseAfter('UPDATE items SET stock = 97', true);
  await engine.reaches('live');
  expect(await lines(world, 'SELECT DISTINCT stock FROM items')).toEqual(['5']);
});

test('a release does not cover a count that started again after its preview', async ({ world, open }) => {
  await createItems(world, 2);
  await Promise.all([1, 2].map((id) => world.redis.hincrby(`item:${id}`, 'stock', 1)));
  const engine = engineOf(await open(KEYSPACE));
  const { id } = await resultOf(engine.preview());
  await world.redis.hset('item:1', 'stock', 1);
  await world.redis.hincrby('item:2', 'stock', 1);

  engine.release(id);
  await expect.poll(() => engine.status.hold).toMatchObject({ count: 2, unshown: 1 });
  expect(await lines(world, STOCKS)).toEqual(['5', '5']);
});

test.for(['start', 'runNow'])('a drain that never ran is held on %s', async (way, { world, open }) => {
  await world.query('CREATE TABLE items (id INT PRIMARY KEY, stock INT); INSERT INTO items VALUES (1, 5)');
  await world.redis.hset('item:1', 'stock', 5);
  const engine = engineOf(await open(saving({ feed: 'schedule', every: '1h' }, { counters: 'drain', ignore: [] })));
  engine[way]();
  await engine.reaches('held');
  expect([engine.status.hold.cause, await lines(world, STOCKS)]).toEqual(['recount', ['5']]);

  engine.release((await resultOf(engine.preview())).id);
  await engine.reaches('live');
  expect(await lines(world, STOCKS)).toEqual(['10']);
});

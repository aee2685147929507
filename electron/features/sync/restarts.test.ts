import { describe, expect } from 'vitest';
import { listRuns } from '../../pipeline/history/runs.ts';
import { Answers } from '../../pipeline/repair/answers.ts';
import { hasFieldExpiry } from '../../stores/redis/version.ts';
import {
  createItems,
  engineOf,
  expire,
  lines,
  linesBecome,
  questionsOf,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
  whileStopped,
} from '../../testing/engines.ts';
import { applied, copying, undoing } from '../../testing/records.ts';

const KEYSPACE = { feed: 'keyspace' };
const TIMESTAMPS = { feed: 'timestamps', zset: 'stamps', every: '50ms' };
const SCHEDULE = { feed: 'schedule', every: '50ms' };
const COUNT = { fields: { stock: 'stock' } };
const STOCKS = 'SELECT stock FROM items WHERE id < 999999 ORDER BY id';

const stamp = (world, ...ids) => world.redis.zadd('stamps', ...ids.flatMap((id) => [Date.now(), id]));
const caughtUp = (world) => settled(world, (id) => stamp(world, id));

async function increment(world, id, by = 1) {
  await world.redis.hincrby(`item:${id}`, 'stock', by);
  await stamp(world, id);
}

/** Rows with a stock of 5, and for `cached` of them a hash that holds nothing else. */
async function createCounts(world, count, cached = count) {
  await createItems(world, count, ['sql']);
  for (let id = 1; id <= cached; id++) await world.redis.hset(`item:${id}`, 'stock', 5);
}

describe.for([KEYSPACE, TIMESTAMPS, SCHEDULE])('$feed', (sync) => {
  test('a count that expired or never had a key stays parked past its row, and one that falls is saved', async ({
    world,
    open,
  }) => {
    await createCounts(world, 4, 3);
    await world.redis.pexpire('item:1', 1500);
    await world.redis.expire('item:2', 3600);
    const workspace = await open(saving(sync, COUNT));
    const engine = await startEngine(workspace);
    await whileStopped(engine, async () => {
      await expect.poll(() => world.redis.exists('item:1')).toBe(0);
      for (const id of [1, 4]) await increment(world, id);
      for (const id of [2, 3]) await increment(world, id, -2);
    });
    expect(await lines(world, STOCKS)).toEqual(['5', '3', '3', '5']);

    for (const by of [4, 1]) await whileStopped(engine, () => increment(world, 1, by));
    expect(await lines(world, STOCKS)).toEqual(['5', '3', '3', '5']);
    expect(await questionsOf(engine)).toEqual({ 'item:1': 'restarted', 'item:4': 'restarted' });

    await engine.stop();
    const [run, ...others] = await listRuns(workspace);
    expect([run, others]).toMatchObject([
      { title: 'Engine of items', counts: { update: 2 }, progress: 'complete' },
      [],
    ]);
    await applied(undoing(workspace, run.id));
    expect(await lines(world, STOCKS)).toEqual(['5', '5', '5', '5']);
  });

  test('copying the row to Redis ends it', async ({ world, open }) => {
    await createCounts(world, 1, 0);
    const workspace = await open(saving(sync, COUNT));
    const engine = await startEngine(workspace);
    await increment(world, 1);
    await expect.poll(() => engine.status.parked).toBe(1);
    await applied(copying(workspace, 'redis'), { force: true });
    await increment(world, 1);
    await linesBecome(world, ['6'], STOCKS);
    await expect.poll(() => engine.status.parked).toBe(0);
  });

  test('with add, a count goes on from its row after a flush, and loses no increment', async ({ world, open }) => {
    await createCounts(world, 1);
    await world.query('UPDATE items SET stock = 5000');
    await world.redis.hset('item:1', 'stock', 5000);
    const engine = await startEngine(await open(saving(sync, { ...COUNT, onRestart: 'add' })));
    await world.redis.flushall();
    let count = 0;
    for (; (await world.redis.hincrby('item:1', 'stock', 1)) < 5000 || count % 100 < 99; count++) {
      await stamp(world, 1);
      await lines(world, 'SELECT SLEEP(0.002)');
    }
    await stamp(world, 1);
    await linesBecome(world, [String(5001 + count)], STOCKS);
    await caughtUp(world);
    expect([await world.redis.hget('item:1', 'stock'), engine.status.parked]).toEqual([String(5001 + count), 0]);
  });
});

test('after Redis comes back empty, an increment is parked and an assignment is saved', async ({ world, open }) => {
  await createCounts(world, 3);
  const engine = await startEngine(await open(saving(KEYSPACE, COUNT)));
  const { redis: before } = engine.checkpoint;
  await world.redisServer.restart();
  await expect.poll(() => engine.checkpoint.redis).not.toEqual(before);
  await engine.reaches('live');
  await world.redis.hset('item:1', 'stock', 2);
  await increment(world, 2, 9);
  await world.redis.multi().hset('item:3', 'seen', 1).hincrby('item:3', 'stock', 1).exec();
  await settled(world);
  await world.redis.hset('item:3', 'seen', 2);
  await settled(world);
  expect(await lines(world, STOCKS)).toEqual(['2', '5', '5']);
  await expect.poll(() => questionsOf(engine)).toEqual({ 'item:2': 'restarted', 'item:3': 'restarted' });
});

test('a count that may have been evicted, or whose field expired, is parked', async ({ world, open }) => {
  await createCounts(world, 3);
  await world.redis.expire('item:1', 3600);
  const workspace = await open(saving(TIMESTAMPS, COUNT));
  const fieldsExpire = hasFieldExpiry(workspace.redis);
  await world.redis.hset('item:3', 'other', 1);
  await (fieldsExpire
    ? world.redis.call('HPEXPIRE', 'item:3', 1500, 'FIELDS', 1, 'stock')
    : world.redis.pexpire('item:3', 1500));
  const engine = await startEngine(workspace);
  await whileStopped(engine, async () => {
    await expect.poll(() => world.redis.hexists('item:3', 'stock')).toBe(0);
    await world.redis.config('SET', 'maxmemory-policy', 'volatile-random');
    await world.redis.config('SET', 'maxmemory', 1);
    await expect.poll(() => world.redis.exists('item:1')).toBe(0);
    await world.redis.config('SET', 'maxmemory', 0);
    for (const id of [1, 3]) await increment(world, id);
    await increment(world, 2, -1);
  });
  expect(await lines(world, STOCKS)).toEqual(['5', '4', '5']);
});

test.for([
  [{ layout: 'string' }, ['incr', 'item:1']],
  [{ layout: 'hash-field', key: 'all', member: '{id}' }, ['hincrby', 'all', 1, 1]],
  [{ layout: 'zset-member', key: 'all', member: '{id}' }, ['zincrby', 'all', 1, 1]],
])('add, with %o', async ([layout, command], { world, open }) => {
  await createCounts(world, 1, 0);
  await startEngine(await open(saving(SCHEDULE, { ...layout, value: 'stock', onRestart: 'add' })));
  await world.redis.call(...command);
  await linesBecome(world, ['6'], STOCKS);
});

test('a foreign key is no count: a lower one is saved, and add leaves it alone', async ({ world, open }) => {
  await createCounts(world, 2, 0);
  await world.query(`CREATE TABLE shops (id INT PRIMARY KEY); INSERT INTO shops VALUES (1), (2), (3);
    ALTER TABLE items ADD shop INT DEFAULT 2, ADD FOREIGN KEY (shop) REFERENCES shops (id)`);
  const fields = { stock: 'stock', shop: 'shop' };
  const engine = engineOf(await open(saving(SCHEDULE, { fields, onRestart: 'add' })));
  await engine.start({ once: true });
  await world.redis.pipeline().hset('item:1', { stock: 5, shop: 1 }).hset('item:2', { stock: 1, shop: 1 }).exec();
  expect(await engine.start({ once: true })).toBe('stopped');
  expect(await lines(world, 'SELECT stock, shop FROM items ORDER BY id')).toEqual(['5|1', '6|1']);
});

test('add adds nothing to a count that came back from a snapshot', async ({ world, open }) => {
  await createCounts(world, 1);
  const engine = engineOf(await open(saving(SCHEDULE, { ...COUNT, counters: 'total', onRestart: 'add' })));
  await world.redis.save();
  await increment(world, 1);
  await engine.start({ once: true });
  await world.redisServer.restart();
  expect([await engine.start({ once: true }), await engine.start({ once: true })]).toEqual(['parked', 'parked']);
  expect([await lines(world, STOCKS), await world.redis.hget('item:1', 'stock')]).toEqual([['6'], '5']);
});

test('a total that a snapshot set back stays parked once the newer data returns, until it is saved', async ({
  world,
  open,
}) => {
  await createCounts(world, 1);
  const workspace = await open(saving(KEYSPACE, { ...COUNT, counters: 'total' }));
  const engine = await startEngine(workspace);
  await world.redis.save();
  await increment(world, 1);
  await linesBecome(world, ['6'], STOCKS);
  await world.redisServer.restart();
  await expect.poll(() => questionsOf(engine)).toEqual({ 'item:1': 'restarted' });
  await whileStopped(engine, async () => {
    await increment(world, 1, 7);
    await world.redis.save();
    await world.redisServer.restart();
  });
  expect([await lines(world, STOCKS), await questionsOf(engine)]).toEqual([['6'], { 'item:1': 'restarted' }]);
  await new Answers(workspace.sql, workspace.settings.mappings.items).give([{ key: 'item:1' }], 'save');
  engine.runNow();
  await linesBecome(world, ['12'], STOCKS);
});

test('the command line lists the ways out, and takes each for one record or all', async ({ world }) => {
  await createCounts(world, 4, 0);
  await world.writeConfig(saving(SCHEDULE, COUNT));
  const status = async (...args) => (await world.keyrow(args)).status;
  await status('run', '--once');
  for (const id of [1, 2, 3, 4]) await increment(world, id);
  expect((await world.keyrow(['run', '--once'])).stdout).toContain(
    'keyrow parked items [KEY] --choose add|save|keep-sql',
  );
  expect((await world.keyrow(['parked', 'items', '--json'])).lines).toHaveLength(4);

  expect(await status('parked', 'items', 'item:9', '--choose', 'save', '--apply')).toBe(2);
  expect(await status('parked', 'items', '--choose', 'save')).toBe(1);
  expect(await status('parked', 'items', 'item:1', '--choose', 'save', '--apply')).toBe(0);
  expect(await status('parked', 'items', 'item:2', '--choose', 'keep-sql', '--apply')).toBe(0);
  expect(await status('run', '--once')).toBe(1);
  expect(await status('parked', 'items', '--choose', 'add', '--apply')).toBe(0);
  expect([await status('run', '--once'), await status('run', '--once')]).toEqual([0, 0]);
  expect(await lines(world, STOCKS)).toEqual(['1', '5', '6', '6']);
});

test('a stamped write that expired unsaved is reported', async ({ world, open }) => {
  await createCounts(world, 2);
  await world.redis.pexpire('item:1', 1500);
  const engine = await startEngine(await open(saving(TIMESTAMPS, COUNT)));
  await whileStopped(engine, async () => {
    await increment(world, 1);
    await world.redis.del('item:2');
    await stamp(world, 2);
    await expect.poll(() => world.redis.exists('item:1')).toBe(0);
  });
  expect(await questionsOf(engine)).toEqual({ 'item:1': 'writeLost' });
});

test('so is a parked record whose key expires', async ({ world, open }) => {
  await createCounts(world, 1);
  const engine = await startEngine(await open(saving(KEYSPACE, COUNT)));
  await world.redis.hset('item:1', 'stock', 'many');
  await expect.poll(() => engine.status.parked).toBe(1);
  await expire(world, 'item:1');
  await expect.poll(() => questionsOf(engine)).toEqual({ 'item:1': 'writeLost' });
});

test('a note goes with its key', async ({ world, open }) => {
  await createCounts(world, 3);
  const engine = await startEngine(await open(saving(KEYSPACE, COUNT)));
  const notes = "SELECT COUNT(*) FROM keyrow_state WHERE kind = 'key'";
  await linesBecome(world, ['3'], notes);
  await expire(world, 'item:1');
  await whileStopped(engine, () => world.redis.del('item:2'));
  await linesBecome(world, ['1'], notes);
});

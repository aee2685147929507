import { expect } from 'vitest';
import { STAMPED_WRITE } from '../../../../shared/recipes/scripts.ts';
import {
  createItems,
  engineOf,
  idsUpTo,
  lines,
  linesBecome,
  parkedIn,
  saving,
  settled,
  startEngine,
} from '../../../testing/engines.ts';
import { test } from '../../../testing/test.ts';
import { cursorsOf } from '../cursors.ts';

const FEED = { feed: 'timestamps', zset: 'changed', every: '20ms' };
const DELETING = saving({ ...FEED, deletes: true });

const stamper = (world) => (id) => world.redis.zadd('changed', Date.now(), id);

test("the recipe's inserts, updates and deletes arrive, also those made while stopped", async ({ world, open }) => {
  await createItems(world, 2);
  const workspace = await open(DELETING);
  const engine = await startEngine(workspace);
  const write = (act, id, ...pairs) =>
    world.redis.eval(STAMPED_WRITE, 2, `item:${id}`, 'changed', act, `item:${id}`, ...pairs);
  const first = await write('insert', 3, 'name', 'new', 'stock', 1);
  await linesBecome(world, ['1|item 1|5', '2|item 2|5', '3|new|1']);
  await expect
    .poll(() => cursorsOf(workspace.redis, [engine], 'changed'))
    .toMatchObject([{ score: first, pending: 0, lagMs: 0 }]);

  await engine.stop();
  await write('update', 1, 'stock', 9);
  await write('delete', 2);
  expect(await cursorsOf(workspace.redis, [engine], 'changed')).toMatchObject([
    { state: 'stopped', score: first, pending: 2 },
  ]);
  await world.redis.hset('item:3', 'name', 'never stamped');
  await world.redis.zrem('changed', 'item:3');
  expect(await engine.start({ once: true })).toBe('stopped');
  expect(await lines(world)).toEqual(['1|item 1|9', '3|new|1']);
});

test('a late write is saved, a score in the future carries the cursor nowhere, and a pass finds the rest', async ({
  world,
  open,
}) => {
  await createItems(world, 4);
  const now = Math.floor(Date.now() / 1000);
  const write = (id, score) => world.redis.multi().hset(`item:${id}`, 'stock', 1).zadd('changed', score, id).exec();
  const engine = await startEngine(await open(saving({ ...FEED, overlap: '10s' })));
  await write(1, now);
  await write(2, now + 86_400);
  await expect.poll(() => engine.checkpoint.position.score).toBe(now);
  await write(4, now - 3600);
  await write(3, now - 5);
  await linesBecome(world, ['1', '1', '1', '5'], 'SELECT stock FROM items ORDER BY id');
  engine.runNow();
  await linesBecome(world, ['4'], 'SELECT SUM(stock) FROM items');
});

test('an absent field clears nothing, and a flush deletes nothing', async ({ world, open }) => {
  await createItems(world, 2);
  const engine = await startEngine(await open(DELETING));
  await world.redis.hdel('item:1', 'name');
  await Promise.all([1, 2].map(stamper(world)));
  await settled(world, stamper(world));
  const { redis: before } = engine.checkpoint;
  await world.redis.flushdb();
  await expect.poll(() => engine.checkpoint.redis).not.toEqual(before);
  await engine.reaches('live');
  expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|5']);
});

test('deletions that are older than the first start wait for a person', async ({ world, open }) => {
  await createItems(world, 3);
  await world.redis
    .multi()
    .del('item:1')
    .zadd('changed', Date.now() - 3_600_000, 1, Date.now(), 2)
    .exec();
  const engine = engineOf(await open(DELETING));
  expect(await engine.start({ once: true })).toBe('held');
  expect(engine.status.reason).toContain('delete 1 row');
  expect(await lines(world)).toHaveLength(3);
  await engine.start({ once: true, force: true });
  expect(await lines(world)).toEqual(['2|item 2|5', '3|item 3|5']);
});

test('deletes are refused where a record can be evicted or expire, even once that record is gone', async ({
  world,
  open,
}) => {
  await createItems(world, 2);
  const engine = engineOf(await open(DELETING));
  const refusal = async () => [await engine.start(), engine.status.reason];

  await world.redis.config('SET', 'maxmemory-policy', 'allkeys-lru');
  expect(await refusal()).toEqual(['failed', expect.stringContaining('allkeys-lru')]);
  await world.redis.config('SET', 'maxmemory-policy', 'noeviction');
  await world.redis.expire('item:1', 1000);
  expect(await refusal()).toEqual(['failed', expect.stringContaining('item:1 has an expiry')]);

  await world.redis.persist('item:1');
  const running = refusal();
  await engine.reaches('live');
  await world.redis.multi().expire('item:2', 1000).zadd('changed', Date.now(), 2).exec();
  expect(await running).toEqual(['failed', expect.stringContaining('item:2 has an expiry')]);
  await world.redis.del('item:2');
  expect(await refusal()).toEqual(['failed', expect.stringContaining('item:2 has an expiry')]);
  expect(await lines(world)).toHaveLength(2);
});

test('in one hash, a delete within the same second arrives, and losing the whole hash deletes nothing', async ({
  world,
  open,
}) => {
  await world.query('CREATE TABLE settings (name VARCHAR(20) PRIMARY KEY, value VARCHAR(20))');
  const layout = { table: 'settings', key: 'all', layout: 'hash-field', member: '{name}', value: 'value' };
  const sync = { ...FEED, overlap: '10m', every: '100ms', deletes: true };
  const engine = await startEngine(await open({ settings: { ...layout, truth: 'redis', sync } }), 'settings');
  const second = Math.floor(Date.now() / 1000);
  const count = 'SELECT COUNT(*) FROM settings';
  await world.redis
    .multi(
      idsUpTo(1500).flatMap((id) => [
        ['hset', 'all', id, 'a'],
        ['zadd', 'changed', second, id],
      ]),
    )
    .exec();
  await linesBecome(world, ['1500'], count);
  await world.redis.multi().hdel('all', 7).zadd('changed', second, 7).exec();
  await linesBecome(world, ['1499'], count);

  await engine.stop();
  await world.redis.del('all');
  expect(await engine.start({ once: true })).toBe('parked');
  expect(await parkedIn(engine)).toEqual([expect.stringContaining('1,499 records went at once')]);
  expect(await lines(world, count)).toEqual(['1499']);
});

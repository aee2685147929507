import { expect } from 'vitest';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { useCluster } from '../../testing/cluster.ts';
import { scanAll, storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { slotOf } from './slots.ts';

const names = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

test('a cluster is found by itself, and each command runs once on the node that has its key', async ({ world }) => {
  const cluster = await useCluster(world);
  const { redis } = await storesOf(world);
  expect(redis).toMatchObject({ mode: 'cluster', isCluster: true });
  expect(await redis.masters()).toHaveLength(3);

  for (const key of ['', 'a', '{a}b', 'x{}{a}', '{{a}}', 'a}{b', '\xff{\xfe}']) {
    expect(slotOf(key)).toBe(await cluster.nodes[0].client.cluster('KEYSLOT', Buffer.from(key, 'latin1')));
  }

  const keys = [...names('k', 300), ...names('{moving}', 10)];
  const count = () => redis.batch(keys.map((key, at) => ['INCRBY', key, at]));
  const times = (factor) => keys.map((_, at) => String(at * factor));
  expect(await count()).toEqual(times(1));
  expect(await scanAll(redis)).toEqual(new Set(keys));

  const moving = await cluster.startMoving('{moving}');
  await moving.move('{moving}1', '{moving}2');
  expect(await count()).toEqual(times(2));
  expect(await redis.call('EVAL', "return redis.call('GET', KEYS[1])", 1, '{moving}1')).toBe('602');

  const split = redis.call('MGET', '{moving}0', '{moving}1');
  await moving.finish();
  expect(await split).toEqual(['600', '602']);
  await cluster.moveSlotOf('k7');
  expect(await count()).toEqual(times(3));
  expect((await redis.masterOf('k7')).address).toBe(`127.0.0.1:${(await cluster.nodeOf('k7')).server.port}`);
});

test('a scan misses no key that moves to a master it has passed, and fails if a master is gone', async ({ world }) => {
  const cluster = await useCluster(world);
  const [first, , last] = cluster.nodes;
  const { redis } = await storesOf(world);
  const keys = [...names('{a}', 5), ...names('{d}', 5)];
  await redis.batch(keys.map((key) => ['SET', key, 1]));
  expect([await cluster.nodeOf('a'), await cluster.nodeOf('d')]).toEqual([last, last]);

  const seen = [];
  let moved = false;
  for await (const batch of redis.scan()) {
    seen.push(...batch);
    if (moved) continue;
    moved = true;
    await cluster.moveSlotOf('a', first);
    await (await cluster.startMoving('d', first)).move('{d}1', '{d}2');
  }
  expect(new Set(seen)).toEqual(new Set(keys));

  await last.server.kill();
  await expect(scanAll(redis)).rejects.toMatchObject({
    code: 'connection',
    message: expect.stringContaining(`:${last.server.port}`),
  });
});

test('an announced address that cannot be reached is named, and one node can be used alone', async ({ world }) => {
  const [first, second] = (await useCluster(world)).nodes;
  await world.redis.set('b', 'here');
  await world.redis.set('a', 'elsewhere');
  const closed = await freePort();
  await second.client.config('SET', 'cluster-announce-port', closed);
  await expect.poll(() => first.client.cluster('NODES')).toContain(`:${closed}@`);

  const failure = await storesOf(world).catch((error) => error);
  expect(failure.message).toMatch(new RegExp(`announces a master at 127.0.0.1:${closed}.*refused.*cluster: false`));
  expect(failure.question.kind).toBe('singleNode');

  const { redis } = await storesOf(world, { redis: { url: world.redisUrl, cluster: false } });
  expect(redis.mode).toBe('node');
  expect(await scanAll(redis)).toEqual(new Set(['b']));
  await expect(redis.call('GET', 'a')).rejects.toThrow('lives on another node');
  await expect(storesOf(world, { redis: world.redisUrl.replace(/0$/, '3') })).rejects.toThrow('has no database 3');
});

import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { joinCluster, notifyingTest as test } from '../../testing/engines.ts';
import { servicesOf } from '../../testing/services.ts';
import { addFlags, missingFlags } from './key-events-flags.ts';

async function listen(workspace, pattern = 'a*') {
  const heard = { events: [], gaps: [] };
  const subscription = await servicesOf(workspace).sources.keyEvents.listen(pattern, {
    event: ({ event, key }) => heard.events.push(`${event} ${key}`),
    gap: (gap) => heard.gaps.push(gap),
  });
  return { ...heard, ...subscription };
}

test("listeners share one subscription, which ends with the last, and hear their database's keys as bytes", async ({
  world,
  open,
}) => {
  const workspace = await open();
  const [first, second] = await Promise.all([listen(workspace), listen(workspace)]);
  const subscribers = async () => (await world.redis.client('LIST', 'TYPE', 'pubsub')).split('\n').length - 1;
  expect(await subscribers()).toBe(1);
  await world.redis
    .multi()
    .set(Buffer.from([97, 255]), 1)
    .set('b', 1)
    .select(1)
    .set('a', 1)
    .select(0)
    .exec();
  expect(await first.drain()).toBe(true);
  first.close();
  await world.redis.set('a', 1);
  await second.drain();
  expect([first.events, second.events]).toEqual([['set a\xff'], ['set a\xff', 'set a']]);
  second.close();
  await expect.poll(subscribers).toBe(0);
});

test('a restart is a gap, told as it opens and closes', async ({ world, open }) => {
  const { events, gaps, drain } = await listen(await open());
  await world.redisServer.kill();
  await expect.poll(() => gaps).toEqual([{ from: expect.any(Number), reason: expect.stringContaining('cut') }]);
  expect(await drain()).toBe(false);
  await world.redisServer.restart();
  await expect.poll(() => gaps[1]?.to).toBeGreaterThan(gaps[0].from);
  await world.redis.set('a', 1);
  await expect.poll(() => events).toEqual(['set a']);
});

test('on a cluster, flags are added to each master, each is heard, and so is a replica that takes over', async ({
  world,
  open,
}) => {
  const cluster = await useCluster(world, ['--notify-keyspace-events', 'El', '--repl-diskless-sync-delay', '0']);
  const workspace = await open();
  await addFlags(workspace.redis, 'K$');
  expect(await missingFlags(workspace.redis, 'K$lh')).toMatchObject({ missing: 'h' });
  const { events, gaps, drain } = await listen(workspace, '*');
  for (const key of ['a', 'b', 'c']) await world.redis.set(key, 1);
  await drain();
  expect(events.splice(0).sort()).toEqual(['set a', 'set b', 'set c']);

  const master = await cluster.nodeOf('a');
  const { client: replica } = await joinCluster(world, cluster);
  await expect.poll(() => replica.cluster('REPLICATE', master.id).catch(String)).toBe('OK');
  await expect.poll(() => replica.info('replication')).toContain('master_link_status:up');
  await replica.cluster('FAILOVER', 'TAKEOVER');
  await expect.poll(() => gaps.at(-1)?.to).toBeDefined();
  await expect.poll(() => replica.set('a', 2).catch(String)).toBe('OK');
  await expect.poll(() => events).toContain('set a');
});

import { expect } from 'vitest';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { clientOf } from '../../testing/cluster.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';

async function startSentinel(world, password?: string) {
  const server = await world.startRedis(['--sentinel', ...(password ? ['--requirepass', password] : [])]);
  const client = clientOf(world, server.port, { password, enableReadyCheck: false });
  await client.call('SENTINEL', 'MONITOR', 'shop', '127.0.0.1', world.redisServer.port, 1);
  return { client, url: `redis://127.0.0.1:${server.port}/2` };
}

test('a failover is followed, and listeners on the old master are cut off', async ({ makeWorld }) => {
  const world = await makeWorld({ redisArgs: ['--repl-diskless-sync-delay', '0'] });
  const replica = await world.startRedis(['--replicaof', '127.0.0.1', `${world.redisServer.port}`]);
  const promoted = clientOf(world, replica.port, { db: 2 });
  await expect.poll(() => promoted.info('replication')).toContain('master_link_status:up');
  const sentinel = await startSentinel(world);
  const { redis } = await storesOf(world, { redis: { url: sentinel.url, sentinel: 'shop' } });
  const { label } = redis;
  await redis.call('SET', 'before', 1);
  await expect.poll(() => promoted.get('before')).toBe('1');
  const listener = await (await redis.masterOf('any')).session();

  await expect.poll(() => sentinel.client.call('SENTINEL', 'FAILOVER', 'shop').catch(String)).toBe('OK');

  await expect.poll(async () => (await redis.masters())[0].address).toBe(`127.0.0.1:${replica.port}`);
  await world.redisServer.kill();
  await redis.call('SET', 'after', 2);
  expect(await promoted.mget('before', 'after')).toEqual(['1', '2']);
  await expect.poll(() => listener.isOpen).toBe(false);
  expect(redis.label).toBe(label);
});

test('any listed Sentinel will do, and each mistake in naming one is explained', async ({ world }) => {
  const { url } = await startSentinel(world, 'watch');
  const open = (redis) => storesOf(world, { redis, sql: undefined });
  const sentinel = { name: 'shop', password: 'watch' };

  const down = `redis://127.0.0.1:${await freePort()}`;
  const { redis } = await open({ url: down, sentinel: { ...sentinel, nodes: [new URL(url).host] } });
  expect(await redis.call('PING')).toBe('PONG');

  await expect(open({ url, sentinel: 'shop' })).rejects.toThrow(/Sentinel at .* needs a password/);
  await expect(open({ url, sentinel: { ...sentinel, name: 'other' } })).rejects.toThrow('no master named "other"');
  await expect(open({ url: world.redisUrl, sentinel: 'shop' })).rejects.toThrow('is not a Sentinel');
  await expect(open(`redis://:watch@${new URL(url).host}`)).rejects.toThrow('is a Sentinel');
});

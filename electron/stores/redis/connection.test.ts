import { expect } from 'vitest';
import { test } from '../../testing/test.ts';

test('hashes of any bytes and size are read whole, in overlapping batches and after a restart', async ({
  world,
  open,
}) => {
  const { redis } = await open();
  const keys = Array.from({ length: 3000 }, (_, n) => `k\xff${n}`);
  const valueAt = (n) => (n === 7 ? '\r\n'.repeat(500_000) : '*1\r\n$\x00\xfe'.repeat(n % 40));
  const raw = (text) => Buffer.from(text, 'latin1');
  await world.redis.pipeline(keys.slice(2).map((key, n) => ['hset', raw(key), '', raw(valueAt(n))])).exec();
  await world.redis.set(raw(keys[1]), 'no hash');
  const read = () => redis.batch(keys.map((key) => ['HGETALL', key]));
  const wrongType = expect.objectContaining({ code: 'server' });
  const expected = [[], wrongType, ...keys.slice(2).map((_, n) => ['', valueAt(n)])];
  expect(await Promise.all([read(), read()])).toEqual([expected, expected]);

  await world.redisServer.kill();
  await expect(read()).rejects.toMatchObject({ code: 'connection' });
  await world.redisServer.restart();
  await expect.poll(read).toEqual(keys.map(() => []));
});

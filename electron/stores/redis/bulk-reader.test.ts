import { expect } from 'vitest';
import { test } from '../../testing/test.ts';
import { readInBulk } from './bulk-reader.ts';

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
  const expected = [null, undefined, ...keys.slice(2).map((_, n) => ['', valueAt(n)])];
  expect(await Promise.all([readInBulk(redis, 'HGETALL', keys), readInBulk(redis, 'HGETALL', keys)])).toEqual([
    expected,
    expected,
  ]);
  await world.redis.pexpire(raw(keys[2]), 1e9);
  const [absent, lasting, expiring] = await readInBulk(redis, 'PTTL', keys);
  expect([absent, lasting, Math.round(Number(expiring) / 1e6)]).toEqual(['-2', '-1', 1000]);

  await world.redisServer.kill();
  expect(await readInBulk(redis, 'HGETALL', keys)).toEqual([]);
  await world.redisServer.restart();
  await expect.poll(() => readInBulk(redis, 'HGETALL', keys)).toEqual(keys.map(() => null));
});

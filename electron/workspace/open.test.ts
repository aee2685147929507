import { expect } from 'vitest';
import { test } from '../testing/test.ts';
import { openWorkspace } from './open.ts';

test('opens both stores, which pass bytes through untouched', async ({ world }) => {
  const workspace = await openWorkspace(await world.writeConfig({}), { host: world.host });
  world.onClose(() => workspace.close());
  const { redis, sql } = workspace;

  await redis.call('HSET', '\xff\r\n', '__proto__', '\x00\xfe');
  expect(await world.redis.hgetBuffer(Buffer.from([0xff, 13, 10]), '__proto__')).toEqual(Buffer.from([0, 0xfe]));
  const [hash, big, missing, wrong] = await redis.batch([
    ['HGETALL', '\xff\r\n'],
    ['INCRBY', 'n', '9007199254740993'],
    ['GET', 'missing'],
    ['GET', '\xff\r\n'],
  ]);
  expect([hash, big, missing]).toEqual([['__proto__', '\x00\xfe'], '9007199254740993', null]);
  expect(wrong).toMatchObject({ code: 'server', message: expect.stringContaining('WRONGTYPE') });

  expect(await sql.rows("SELECT 'é', x'ff00', NULL, 9007199254740993, 1.50")).toEqual([
    ['\xc3\xa9', '\xff\x00', null, '9007199254740993', '1.50'],
  ]);
  await world.query('CREATE TABLE t (id INT PRIMARY KEY)');
  expect(await sql.transaction('write', (session) => session.run('INSERT INTO t VALUES (1), (2)'))).toBe(2);
});

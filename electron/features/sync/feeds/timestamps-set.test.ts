import { expect } from 'vitest';
import { storesOf } from '../../../testing/stores.ts';
import { test } from '../../../testing/test.ts';
import { StampSet } from './timestamps-set.ts';

const SECOND = 1_800_000_000;

test('a walk through tied scores misses no entry that stays put, while others move away or in', async ({ world }) => {
  const { redis } = await storesOf(world);
  const members = Array.from({ length: 300 }, (_, at) => `m${String(at).padStart(3, '0')}`);
  for (const moves of [0, 1, 9, 25]) {
    await world.redis.del('set');
    await world.redis.zadd('set', ...members.flatMap((member, at) => [SECOND + (at < 250 ? 0 : at), member]));
    const seen = [];
    const movable = [];
    for await (const page of new StampSet(redis, 'set', 10).since()) {
      const ours = page.filter(({ member, score }) => member.startsWith('m') && score < SECOND + 1000);
      seen.push(...ours.map(({ member }) => member));
      movable.push(...ours.map(({ member }) => member));
      if (movable.length < moves) continue;
      for (const member of movable.splice(0, moves)) await world.redis.zadd('set', SECOND + 1000, member);
      await world.redis.zadd('set', SECOND, `a${seen.length}`);
    }
    expect(seen).toEqual(members);
  }
});

test('seconds, milliseconds and microseconds are one timeline, and the future is not the latest', async ({ world }) => {
  const set = new StampSet((await storesOf(world)).redis, 'set');
  const scores = {
    old: SECOND - 9,
    s: SECOND,
    ms: (SECOND + 2) * 1e3,
    us: (SECOND + 1) * 1e6 + 1,
    future: SECOND + 99,
    never: 'inf',
  };
  await world.redis.zadd('set', ...Object.entries(scores).flatMap(([member, score]) => [score, member]));

  const since = (await Array.fromAsync(set.since(SECOND * 1000))).flat().map(({ member }) => member);
  expect(since.sort()).toEqual(['future', 'ms', 'never', 's', 'us']);
  expect(await set.latest((SECOND + 3) * 1000)).toBe(scores.ms);
  expect(await set.after(scores.us)).toEqual({ count: 3, oldest: (SECOND + 2) * 1000 });
});

import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { writeWatching } from './guarded-watch.ts';

test('without Lua, a guarded write follows its key to another master', async ({ world }) => {
  const cluster = await useCluster(world);
  const { redis } = await storesOf(world);
  const replace = (from, to) =>
    writeWatching(redis, [{ key: 'k', checks: [{ read: ['GET', 'k'], reply: from }], writes: [['SET', 'k', to]] }]);
  expect(await replace(null, 'a')).toEqual(['made']);

  const moving = await cluster.startMoving('k');
  await moving.move('k');
  expect([await replace('a', 'b'), await replace('a', 'c')]).toEqual([['made'], ['changed']]);
  await moving.finish();
  expect(await replace('b', 'c')).toEqual(['made']);
  expect(await world.redis.get('k')).toBe('c');
});

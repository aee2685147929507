import * as fc from 'fast-check';
import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { writeGuarded } from './guarded-write.ts';
import { hashLayout } from './layouts/hash.ts';
import { stringLayout } from './layouts/string.ts';

// Values that repeat, that spell a key, and that are long enough to travel apart.
const value = fc.constantFrom('', 'k1', 'k2', '"\\\xff\0', 'x'.repeat(5000), `${'x'.repeat(4999)}\xe9`);
const hash = fc.dictionary(fc.constantFrom('a', 'b'), value, { minKeys: 1 }).map((all) => Object.entries(all).flat());
const statesOf = (layout, stored) => fc.tuple(fc.constant(layout), fc.option(stored), fc.option(stored), fc.boolean());
const records = fc.array(fc.oneof(statesOf(hashLayout, hash), statesOf(stringLayout, value)), { size: 'medium' });

test('each change of a call is judged and made as if it were alone', async ({ world }) => {
  const { redis } = await storesOf(world);
  const sorted = (stored) =>
    Array.isArray(stored) ? stored.map((word, at) => stored[at - (at % 2)] + word).sort() : stored;
  const property = fc.asyncProperty(records, async (cases) => {
    await world.redis.flushall();
    const all = cases.map(([layout, before, after, isStale], at) => {
      const actual = !isStale ? before : layout === hashLayout ? ['a', 'other'] : 'other';
      return { layout, before, after, isStale, actual, ref: { key: `k${at}` } };
    });
    await redis.batch(all.flatMap(({ layout, ref, actual }) => layout.writes(ref, null, actual)));
    const changes = all.map(({ layout, ref, before, after }) => ({
      ...ref,
      checks: layout.checks(ref, before),
      writes: layout.writes(ref, before, after),
    }));
    expect(await writeGuarded(redis, changes)).toEqual(all.map(({ isStale }) => (isStale ? 'changed' : 'made')));
    const found = await Promise.all(all.map(async ({ layout, ref }) => sorted((await layout.read(redis, [ref]))[0])));
    expect(found).toEqual(all.map(({ isStale, actual, after }) => sorted(isStale ? actual : after)));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.for(['+evalsha', '-evalsha'])('a cluster takes each of many changes once: %s', async (right, { world }) => {
  const { nodes } = await useCluster(world);
  await Promise.all(nodes.map(({ client }) => client.acl('SETUSER', 'default', right)));
  const { redis } = await storesOf(world);
  // In pairs on one key, as the members of a shared key come.
  const changes = Array.from({ length: 100 }, (_, at) => ({
    key: `k${at >> 1}`,
    checks: at % 10 === 0 ? [{ read: ['HLEN', `k${at >> 1}`], reply: '9' }] : [],
    writes: [['HINCRBY', `k${at >> 1}`, `f${at % 2}`, 1]],
  }));
  const expected = changes.map(({ checks }) => (checks.length > 0 ? 'changed' : 'made'));
  expect(await writeGuarded(redis, changes)).toEqual(expected);
  await nodes[1].client.script('FLUSH');
  expect(await writeGuarded(redis, changes)).toEqual(expected);
  const counts = await Promise.all(changes.map(({ key }, at) => world.redis.hget(key, `f${at % 2}`)));
  expect(counts).toEqual(expected.map((result) => (result === 'made' ? '2' : null)));
});

import { expect, test } from 'vitest';
import { Trails } from './trails.ts';

const step = (event, at) => ({ event, at, earliest: at });

test('a trail that drops events says up to when', () => {
  const trails = new Trails();
  for (let at = 0; at < 100; at++) trails.addKeyEvent('a', step(at % 2 ? 'hset' : 'del', at));
  const { keys, forgotten } = trails.of('a');
  expect(keys).toHaveLength(16);
  expect(forgotten).toEqual({ redis: keys[0].at - 1, sql: -Infinity });
});

test('a run of one event pushes nothing out', () => {
  const trails = new Trails();
  for (let at = 0; at < 100; at++) trails.addKeyEvent('a', step(at ? 'hincrby' : 'del', at));
  expect(trails.of('a').keys.map(({ at }) => at)).toEqual([0, 1, 99]);
});

test('records that were touched long ago are forgotten, and their next trails say so', () => {
  const trails = new Trails();
  for (let at = 1; at < 60_000; at++) {
    trails.addKeyEvent(`key:${at}`, step('hset', at));
    trails.addKeyEvent('hot', step('hset', at));
  }
  expect(trails.find('key:1')).toBeUndefined();
  expect(trails.of('key:1').forgotten.redis).toBeGreaterThanOrEqual(1);
  expect(trails.of('hot').forgotten.redis).toBe(-Infinity);
});

import { expect, test } from 'vitest';
import { RecentEvents } from './recent-events.ts';

const step = (event, at) => ({ event, at, earliest: at });

test('a log that drops events says up to when', () => {
  const logs = new RecentEvents();
  for (let at = 0; at < 100; at++) logs.addKeyEvent('a', step(at % 2 ? 'hset' : 'del', at));
  const { keys, forgotten } = logs.of('a');
  expect(keys).toHaveLength(16);
  expect(forgotten).toEqual({ redis: keys[0].at - 1, sql: -Infinity });
});

test('a run of one event pushes nothing out', () => {
  const logs = new RecentEvents();
  for (let at = 0; at < 100; at++) logs.addKeyEvent('a', step(at ? 'hincrby' : 'del', at));
  expect(logs.of('a').keys.map(({ at }) => at)).toEqual([0, 1, 99]);
});

test('records that were touched long ago are forgotten, and their next logs say so', () => {
  const logs = new RecentEvents();
  for (let at = 1; at < 60_000; at++) {
    logs.addKeyEvent(`key:${at}`, step('hset', at));
    logs.addKeyEvent('hot', step('hset', at));
  }
  expect(logs.find('key:1')).toBeUndefined();
  expect(logs.of('key:1').forgotten.redis).toBeGreaterThanOrEqual(1);
  expect(logs.of('hot').forgotten.redis).toBe(-Infinity);
});

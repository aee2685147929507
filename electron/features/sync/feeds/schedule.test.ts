import { expect, test } from 'vitest';
import { messageOfIssue } from '../../../../shared/messages/message.ts';
import { feedSchema, syncMisfit } from '../../../../shared/settings/feed.ts';
import { Zone } from '../../../model/mapping/zone.ts';
import { nextRun } from './schedule.feed.ts';

const next = (settings, zone, after) => new Date(nextRun(settings, new Zone(zone), Date.parse(after))).toISOString();

test("midnight is the mapping's, through a change of the clocks", () => {
  const midnight = { cron: '0 0 * * *' };
  expect(next(midnight, 'Asia/Seoul', '2026-01-31T14:59:59Z')).toBe('2026-01-31T15:00:00.000Z');
  expect(next(midnight, 'Asia/Seoul', '2026-01-31T15:00:00Z')).toBe('2026-02-01T15:00:00.000Z');
  expect(next(midnight, 'Europe/Berlin', '2026-03-28T23:00:00Z')).toBe('2026-03-29T22:00:00.000Z');
  expect(next(midnight, 'UTC+5:30', '2026-01-31T00:00:00Z')).toBe('2026-01-31T18:30:00.000Z');
  expect(next({ every: '90s' }, 'UTC', '2026-01-31T00:00:00Z')).toBe('2026-01-31T00:01:30.000Z');
});

test('a feed is named in any case, and settings that cannot work say why', () => {
  const problem = (sync) => feedSchema.safeParse(sync).error?.issues.map(messageOfIssue)[0];
  expect(feedSchema.parse({ feed: ' Keyspace', deletes: 'Cascade' })).toEqual({ feed: 'keyspace', deletes: 'cascade' });
  expect(problem({ feed: 'canal' })).toContain('keyspace, timestamps, schedule, binlog, wal, kafka, poll');
  expect(problem({ feed: 'schedule' })).toContain('either cron');
  expect(problem({ feed: 'schedule', cron: '0 0 * * *', every: '1h' })).toContain('either cron');
  for (const cron of ['midnight', '00:00', '0 0 31 2 *'])
    expect(problem({ feed: 'schedule', cron })).toContain('cron expression');

  const keyspace = { feed: 'keyspace' };
  expect(syncMisfit({ truth: 'sql', sync: keyspace })).toContain('needs truth: redis');
  expect(syncMisfit({ truth: 'redis', layout: 'hash-field', sync: keyspace })).toContain('name no field');
  expect(syncMisfit({ truth: 'redis', counters: 'drain', sync: keyspace })).toContain('needs feed: schedule');
  expect(syncMisfit({ truth: 'redis', counters: 'total', sync: keyspace })).toBeUndefined();
});

import { DateTime } from 'luxon';
import { idsUpTo, type SampleTable, scatter } from './sample-table.ts';

const ZONE = 'Asia/Seoul';

export const shopToday = (): DateTime => DateTime.now().setZone(ZONE).startOf('day');

export const visitorsKey = (day: DateTime): string => `visitors:${day.toFormat('yyyyMMdd')}`;

function counts(daysAgo: number) {
  const [guest, returning_customer] = [1800 + scatter(daysAgo, 900), 600 + scatter(daysAgo, 400)];
  return { guest, returning_customer, total: guest + returning_customer };
}

/** Redis has the last week, and SQL the month before yesterday: last night's flush was missed. */
export const visitors: SampleTable = {
  mapping: {
    name: 'visitors',
    settings: {
      key: 'visitors:{day:yyyyMMdd}',
      truth: 'redis',
      timezone: ZONE,
      counters: 'total',
      sync: { feed: 'schedule', cron: '0 0 * * *' },
    },
  },
  rows: () => idsUpTo(30, 2).map((days) => ({ day: shopToday().minus({ days }).toISODate(), ...counts(days) })),
  fillRedis(redis) {
    for (const days of idsUpTo(6, 0)) redis.hset(visitorsKey(shopToday().minus({ days })), counts(days));
  },
};

import { idsUpTo, pick, plantedIds, type SampleTable, scatter } from './sample-table.ts';

export const leaderboard: SampleTable<{ customer_id: number; points: number }> = {
  mapping: {
    name: 'leaderboard',
    settings: {
      key: 'leaderboard',
      layout: 'zset-member',
      member: '{customer_id}',
      value: 'points',
      truth: 'redis',
      sync: { feed: 'schedule', every: '1m' },
    },
  },
  rows: () => idsUpTo(5000).map((id) => ({ customer_id: id, points: scatter(id, 4000) * 5 })),
  fillRedis(redis, rows) {
    for (const row of rows) redis.zadd('leaderboard', row.points, row.customer_id);
    for (const id of plantedIds(3, 90, 11)) redis.zincrby('leaderboard', 50, id);
  },
};

const couponCode = (id: number) => `${pick(id, ['SPRING', 'CHUSEOK', 'WELCOME'])}-${1000 + id}`;

export const coupons: SampleTable<{ code: string; percent_off: number }> = {
  mapping: {
    name: 'coupons',
    settings: { key: 'coupon:{code}', layout: 'string', value: 'percent_off', truth: 'sql' },
  },
  rows: () => idsUpTo(1000).map((id) => ({ code: couponCode(id), percent_off: pick(id, [5, 7.5, 10, 15, 20]) })),
  fillRedis(redis, rows) {
    for (const row of rows) redis.set(`coupon:${row.code}`, row.percent_off);
    for (const id of plantedIds(5, 300, 2)) redis.set(`coupon:${couponCode(id)}`, 50);
    redis.set('coupon:WITHDRAWN-2024', 30);
  },
};

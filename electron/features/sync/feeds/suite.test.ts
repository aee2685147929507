import { describeFeed } from '../../../testing/feed-suite.ts';

const FEEDS = [
  {
    name: 'keyspace',
    truth: 'redis',
    deletes: 'live',
    prepare: () => ({ sync: { feed: 'keyspace', deletes: true } }),
  },
  {
    name: 'timestamps',
    truth: 'redis',
    deletes: 'always',
    prepare: (world) => ({
      sync: { feed: 'timestamps', zset: 'changed', every: '50ms', overlap: '30s', deletes: true },
      wrote: (id) => world.redis.zadd('changed', Math.floor(Date.now() / 1000), id),
    }),
  },
  {
    name: 'schedule (to SQL)',
    truth: 'redis',
    deletes: 'never',
    prepare: () => ({ sync: { feed: 'schedule', every: '100ms' } }),
  },
  {
    name: 'schedule (to Redis)',
    truth: 'sql',
    deletes: 'always',
    prepare: () => ({ sync: { feed: 'schedule', every: '100ms' } }),
  },
];

for (const feed of FEEDS) {
  describeFeed(feed);
  describeFeed({ ...feed, name: `PostgreSQL ${feed.name}`, world: { dialect: 'postgres' } });
}

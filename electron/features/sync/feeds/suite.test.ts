import { describeFeed } from '../../../testing/feed-suite.ts';

describeFeed({
  name: 'keyspace',
  truth: 'redis',
  deletes: 'live',
  prepare: () => ({ sync: { feed: 'keyspace', deletes: true } }),
});

describeFeed({
  name: 'timestamps',
  truth: 'redis',
  deletes: 'always',
  prepare: (world) => ({
    sync: { feed: 'timestamps', zset: 'changed', every: '50ms', overlap: '30s', deletes: true },
    wrote: (id) => world.redis.zadd('changed', Math.floor(Date.now() / 1000), id),
  }),
});

describeFeed({
  name: 'schedule (to MySQL)',
  truth: 'redis',
  deletes: 'never',
  prepare: () => ({ sync: { feed: 'schedule', every: '100ms' } }),
});

describeFeed({
  name: 'schedule (to Redis)',
  truth: 'sql',
  deletes: 'always',
  prepare: () => ({ sync: { feed: 'schedule', every: '100ms' } }),
});

import { expect } from 'vitest';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { servicesOf } from '../../testing/services.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const send = (world, commands) => world.redis.pipeline(commands).exec();

async function surveyed(world, api, phase = 'done') {
  const { events } = gather(world, (options) => api.overview.survey(undefined, options));
  await expect.poll(() => events.at(-1)?.phase).toBe(phase);
  return events.at(-1);
}

test('the hit rate covers the last interval, and is unknown when idle, surveyed or reset', async ({
  world,
  api,
  openInBackend,
}) => {
  const sampler = servicesOf(await openInBackend()).metrics;
  const next = async () => (await sampler.sample()).samples.at(-1);
  await send(world, [['set', 'a', 1], ...times(500, () => ['get', 'missing'])]);
  expect(await next()).toMatchObject({ hitRate: null, commandsPerSecond: null, memory: expect.any(Number) });
  await send(
    world,
    times(100, (index) => ['get', index % 4 ? 'a' : 'missing']),
  );
  expect(await next()).toMatchObject({ hitRate: 0.75, clients: 2 });
  expect((await next()).hitRate).toBeNull();
  await surveyed(world, api);
  expect((await next()).hitRate).toBeNull();
  await world.redis.config('RESETSTAT');
  expect(await next()).toMatchObject({ hitRate: null, commandsPerSecond: null });
});

test('without INFO or MEMORY, each panel names the right and the rest still works', async ({
  world,
  api,
  openInBackend,
}) => {
  await openInBackend({}, { redis: await urlOfUser(world, '-@dangerous', '-memory') });
  await world.redis.set('lock:order:1', 1);
  const { events } = gather(world, (options) => api.overview.metrics(undefined, options));
  await expect
    .poll(() => events[0])
    .toMatchObject({ keys: 1, problem: { denied: true, message: expect.stringContaining('INFO') } });
  expect(await surveyed(world, api)).toMatchObject({
    forbidden: ['MEMORY USAGE'],
    prefixes: [{ prefix: 'lock:', keys: 1, withoutTtl: 1 }],
    advice: [{ kind: 'lockWithoutTtl' }],
  });
});

const HEALTHY = [
  ...times(40, (id) => ['hset', `user:${id}`, 'name', 'x']),
  ...times(40, (id) => ['set', `user:${id}:views`, 1]),
  ...times(40, (id) => ['set', `session:${crypto.randomUUID()}`, id, 'EX', 600]),
  ...['clock:offset', 'blocked:ann', 'jwt:1', 'order1000', '상품:1', 'keyrow:cache:x'].map((key) => ['set', key, 1]),
  ['set', 'lock:order:1', 1, 'EX', 600],
  ['hset', Buffer.from('\xac\xed\x00\x05t\x00\x07user:77', 'latin1'), 'name', 'x'],
];

test('a well-kept keyspace gets no advice, and its prefixes add up', async ({ world, api, openInBackend }) => {
  await openInBackend();
  await send(world, HEALTHY);
  const { advice, prefixes, seen } = await surveyed(world, api);
  expect(advice).toEqual([]);
  expect(prefixes[0]).toMatchObject({ prefix: 'user:', keys: 81, withoutTtl: 81 });
  expect([seen, prefixes.reduce((sum, { keys }) => sum + keys, 0)]).toEqual([HEALTHY.length, HEALTHY.length]);
});

test('each kind of poor key is found, with examples', async ({ world, api, openInBackend }) => {
  await world.query('CREATE TABLE products (id INT PRIMARY KEY, name TEXT)');
  await openInBackend({ products: { table: 'products', key: 'product:{id}', truth: 'sql' } });
  const long = `search:${'q'.repeat(300)}`;
  const stuck = `session:${crypto.randomUUID()}`;
  await send(world, [
    ...HEALTHY,
    ...[long, stuck, 'u1000flw', 'c:7', 'orderLock:2', 'page:cache:home', 'product:1', 'user:99'].map((key) => [
      'set',
      key,
      1,
    ]),
    ...['User_41', 'users::42', 'user:undefined'].map((key) => ['hset', key, 'name', 'x']),
    ['setrange', 'report:all', 2_000_000, 'x'],
  ]);
  const { advice } = await surveyed(world, api);
  expect(Object.fromEntries(advice.map(({ kind, examples }) => [kind, examples.map(({ key }) => key).sort()]))).toEqual(
    {
      lockWithoutTtl: ['orderLock:2'],
      cacheWithoutTtl: ['page:cache:home', 'product:1', stuck],
      oversized: ['report:all'],
      oddOneOut: ['User_41', 'user:99', 'user:undefined', 'users::42'],
      longKey: [long],
      crypticKey: ['c:7', 'u1000flw'],
    },
  );
});

test('a sample says that it is one, and a full pass counts every key', async ({ world, api, openInBackend }) => {
  await openInBackend();
  await world.redis.mset(times(11_000, (id) => [`item:${id}`, 1]).flat());
  const sample = await surveyed(world, api, 'sampled');
  expect(sample.seen).toBeLessThan(sample.total);
  await api.overview.startSurvey({ all: true });
  expect(await surveyed(world, api)).toMatchObject({ seen: 11_000, prefixes: [{ prefix: 'item:', keys: 11_000 }] });
});

import { expect } from 'vitest';
import { RECIPES } from '../../../shared/recipes/index.ts';
import { redisClients } from '../../testing/redis-clients.ts';
import { test } from '../../testing/test.ts';

/** The very text that the window offers to copy. */
const copied = (name) => import(`data:text/javascript;base64,${Buffer.from(RECIPES[name].ioredis).toString('base64')}`);

async function contend(world, rounds, work) {
  const inTurn = async (client, worker) => {
    const results = [];
    for (let round = 0; round < rounds; round++) results.push(await work(client, round, worker));
    return results;
  };
  return (await Promise.all((await redisClients(world, 8)).map(inTurn))).flat();
}

test('the lock admits one holder at a time, and only its holder frees it', async ({ world }) => {
  const { acquire, release } = await copied('lock');
  const freed = await contend(world, 15, async (client) => {
    let token = null;
    while (!token) token = await acquire(client, 'lock', 60_000);
    await client.set('n', Number(await client.get('n')) + 1);
    return release(client, 'lock', token);
  });
  expect(await world.redis.get('n')).toBe('120');
  expect(freed).not.toContain(false);

  const expired = await acquire(world.redis, 'lock', 1);
  await expect.poll(() => acquire(world.redis, 'lock', 60_000)).toBeTruthy();
  expect(await release(world.redis, 'lock', expired)).toBe(false);
  expect(await world.redis.pttl('lock')).toBeGreaterThan(0);
});

test('each message has exactly one first taker, and its mark expires', async ({ world }) => {
  const { isFirst } = await copied('once');
  const firsts = await contend(world, 50, async (client, id) =>
    (await isFirst(client, `seen:${id}`, 600_000)) ? [id] : [],
  );
  expect(firsts.flat().sort((a, b) => a - b)).toEqual([...Array(50).keys()]);
  expect(await world.redis.pttl('seen:7')).toBeGreaterThan(0);
});

test.for(['pop', 'popInTransaction'])('%s gives each member once, with its own score', async (way, { world }) => {
  const take = (await copied('pop'))[way];
  await world.redis.zadd('jobs', ...Array.from({ length: 200 }, (_, job) => [job, `job-${job}`]).flat());
  const taken = (await contend(world, 26, (client) => take(client, 'jobs'))).filter(Boolean);
  expect(new Set(taken.map(({ member }) => member)).size).toBe(200);
  expect(taken.map(({ member }) => member)).toEqual(taken.map(({ score }) => `job-${score}`));
});

test('stamps are unique and keep growing when the clock is behind the set', async ({ world }) => {
  const { stampedWrite } = await copied('stamped');
  const ahead = (Date.now() + 3_600_000) * 1000;
  await world.redis.zadd('updated', ahead, 'cart:0');
  const stamps = await contend(world, 25, (client, round, worker) =>
    stampedWrite(client, 'updated', round % 5 === 4 ? 'delete' : 'upsert', `cart:${round % 3}`, { by: worker }),
  );
  expect(stamps.map((stamp) => Number(stamp) - ahead).sort((a, b) => a - b)).toEqual(
    stamps.map((_, index) => index + 1),
  );
});

test('a stamped write that is declined or fails changes nothing', async ({ world: { redis } }) => {
  const { stampedWrite } = await copied('stamped');
  expect(await stampedWrite(redis, 'updated', 'update', 'cart:1', { n: 1 })).toBeNull();
  await redis.set('text', 'x');
  await expect(stampedWrite(redis, 'text', 'insert', 'cart:1', { n: 1 })).rejects.toThrow(/WRONGTYPE/);
  await expect(stampedWrite(redis, 'updated', 'upsert', 'text', { n: 1 })).rejects.toThrow(/WRONGTYPE/);
  expect(await redis.keys('*')).toEqual(['text']);
  const stamp = await stampedWrite(redis, 'updated', 'insert', 'cart:1', { n: 1 });
  expect(await stampedWrite(redis, 'updated', 'insert', 'cart:1', { n: 2 })).toBeNull();
  expect([await redis.hget('cart:1', 'n'), await redis.zscore('updated', 'cart:1')]).toEqual(['1', stamp]);
});

test('a visitor counts once a day; the marker expires at midnight and the counter outlives it', async ({ world }) => {
  const { countVisit } = await copied('visits');
  const noon = new Date(2099, 0, 31, 12);
  await contend(world, 30, (client, visitor) => countVisit(client, visitor, visitor % 3 ? 'guest' : 'member', noon));
  expect(await world.redis.hgetall('visits:20990131')).toEqual({ guest: '20', member: '10', total: '30' });
  const midnight = new Date(2099, 1, 1).getTime() / 1000;
  expect(await world.redis.expiretime('seen:{visits:20990131}:7')).toBe(midnight);
  expect(await world.redis.expiretime('visits:20990131')).toBe(midnight + 7 * 86_400);
});

test('every step runs from the window and tells its outcome', async ({ api, openInBackend }) => {
  await openInBackend();
  const steps = [
    ['lock', 'acquire', 'done'],
    ['lock', 'acquire', 'declined'],
    ['lock', 'release', 'declined', { token: 'someone else' }],
    ['lock', 'release', 'done'],
    ['once', 'claim', 'done'],
    ['once', 'claim', 'declined'],
    ['pop', 'add', 'done', { member: '0', score: '0' }],
    ['pop', 'popInTransaction', 'done'],
    ['pop', 'popInTransaction', 'declined'],
    ['pop', 'pop', 'declined'],
    ['pop', 'add', 'failed', { score: 'soon' }],
    ['stamped', 'update', 'declined'],
    ['stamped', 'insert', 'done'],
    ['stamped', 'update', 'done'],
    ['stamped', 'delete', 'done'],
    ['visits', 'visit', 'done'],
  ];
  for (const [recipe, step, outcome, values = {}] of steps) {
    expect((await api.recipes.run({ recipe, step, values })).outcome, `${recipe} ${step}`).toBe(outcome);
  }
  await expect(api.recipes.run({ recipe: 'visits', step: 'visit', values: { timezone: 'Mars' } })).rejects.toThrow(
    /Mars/,
  );
});

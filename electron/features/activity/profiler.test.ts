import { expect } from 'vitest';
import { RELEASE_LOCK } from '../../../shared/recipes/scripts.ts';
import { redisClients, urlOfUser } from '../../testing/redis-clients.ts';
import { servicesOf } from '../../testing/services.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';
import { runLab } from './race-lab.ts';

/** Profiles `work`, and gives the state once the profiler has read all of it. */
async function profile(world, workspace, work, count = 2) {
  const clients = await redisClients(world, count);
  const profiler = servicesOf(workspace).profiler;
  await profiler.start(300);
  await work(...clients);
  for (const mark of ['read', 'verified']) {
    await workspace.redis.call('ECHO', mark);
    await expect.poll(() => profiler.stepsOf(undefined).some(({ text }) => text === `ECHO ${mark}`)).toBe(true);
  }
  profiler.stop();
  return (await profiler.follow().next()).value;
}

/** Each line starts with its client, `a` or `b`, and is answered before the next is sent. */
const staged = (script) => async (a, b) => {
  for (const line of script.split('; ')) {
    const [who, name, ...args] = line.split(' ');
    await { a, b }[who].call(name, ...args);
  }
};

const HAPPENED = { happened: 1, couldHappen: 0 };
const COULD = { happened: 0, couldHappen: 1 };

test.for([
  ['a GET n:1; b INCR n:1; a SET n:1 1', 'lostUpdate', HAPPENED, 'INCRBY n:1 <amount>'],
  ['a HGET h f; b HINCRBY h f 1; a MULTI; a HSET h f 1; a EXEC', 'lostUpdate', HAPPENED, 'HINCRBY h f <amount>'],
  ['b HSET h f 1; a HGET h f; b HSET h other 5; a HSET h f 2', 'lostUpdate', COULD, 'HINCRBY h f <amount>'],
  ['b SET n 1; a GET n; a WATCH n; a MULTI; a SET n 2; a EXEC', 'lostUpdate', COULD, 'INCRBY n <amount>'],
  ['a HGETALL h; b HINCRBY h n 1; a HSET h name Ann n 1', 'lostUpdate', HAPPENED, 'HINCRBY h n <amount>'],
  [
    'a HGETALL h; b HSET h n 7 name Ann; a HSET h name Ann; a HSET h n 6',
    'lostUpdate',
    HAPPENED,
    'HINCRBY h n <amount>',
  ],
  ['b HSET h id 7 n 1 name Ann; a HGETALL h; a HSET h id 7 n 2 name Ann', 'lostUpdate', COULD, 'HINCRBY h n <amount>'],
  ['b HSET h m 1 n 1; a HGETALL h; b HSET h n 2; a HSET h m 2 n 1', 'lostUpdate', HAPPENED, 'HINCRBY h n <amount>'],
  ['a HMGET h m n; b HSET h m 3 n 3; a HSET h m 2 n 2', 'lostUpdate', HAPPENED, 'HINCRBY h m <amount>'],
  ['a HGETALL h; b HGETALL h; b HSET h m 2 n 20; a HSET h m 2 n 20', 'lostUpdate', COULD, 'HINCRBY h m <amount>'],
  ['a GET n; b INCR n; a SET n 1 EX 60', 'lostUpdate', HAPPENED, 'INCRBY n <amount>'],
  ['a GET n; b GET n; b SET n 9 EX 60; a SETEX n 60 6', 'lostUpdate', HAPPENED, 'INCRBY n <amount>'],
  ['a GET hits; b GET hits; b SET hits 6 EX 60; a SET hits 6 EX 60', 'lostUpdate', COULD, 'INCRBY hits <amount>'],
  ['a ZRANGE q 0 0 WITHSCORES; b ZPOPMIN q; a ZPOPMIN q', 'peekThenPop', HAPPENED, 'ZPOPMIN q'],
  ['a ZREVRANGE q 0 0; a ZREM q job', 'peekThenPop', COULD, 'ZPOPMAX q'],
  ['a EXISTS k; b SET k b; a SET k a EX 9', 'checkThenSet', HAPPENED, 'SET k <value> NX PX <ms>'],
  ['a GET lock:1; a SET lock:1 me', 'checkThenSet', COULD, 'SET lock:1 <value> NX'],
  ['a SETNX lock me; a EXPIRE lock 30', 'setThenExpire', COULD, 'SET lock <value> NX PX 30000'],
  [
    'a EXPIRE day 600; a HINCRBY day total 1',
    'earlyExpire',
    HAPPENED,
    'MULTI\nHINCRBY day total 1\nEXPIRE day 600\nEXEC',
  ],
])('%s is a %s', async ([script, kind, counts, fix], { world, open }) => {
  const { races } = await profile(world, await open(), staged(script));
  expect(races).toMatchObject([{ kind, ...counts, fix }]);
});

test.for([
  'a GET price; b GET price; b SET price 5 EX 60; a SET price 5 EX 60',
  'a GET cache:views; b GET cache:views; b SET cache:views 5 EX 60; a SET cache:views 5 EX 60',
  'a HGETALL h; b HGETALL h; b HSET h stock 4 name Lamp at NOW; a HSET h stock 4 name Lamp at NOW',
  'a HGETALL h; b HGETALL h; b HSET h name Lamp; b HSET h stock 4; a HSET h name Lamp; a HSET h stock 4',
  'b HSET h name Ann seen NOW; a HGETALL h; a HSET h name Bea seen NOW',
])('%s is no lost update', async (script, { world, open }) => {
  let now = Date.now();
  const { races } = await profile(world, await open(), staged(script.replaceAll('NOW', () => now++)));
  expect(races).toEqual([]);
});

test("Keyrow's own connections are marked, and blamed for no race", async ({ world, open }) => {
  const workspace = await open();
  const { clients, races } = await profile(world, workspace, async (a) => {
    const later = await (await workspace.redis.masterOf('k')).session();
    await workspace.redis.call('GET', 'ours');
    await a.incr('ours');
    await workspace.redis.call('SET', 'ours', 1);
    await a.get('theirs');
    await later.call('INCR', 'theirs');
    await a.set('theirs', 1);
  });
  expect(races).toMatchObject([{ pattern: 'theirs', evidence: [{ own: false }, { own: true }, { own: false }] }]);
  expect(clients.map(({ own }) => own).sort()).toEqual([false, true, true]);
  const theirs = servicesOf(workspace)
    .profiler.stepsOf(undefined)
    .filter(({ own }) => !own);
  expect(theirs.map(({ text }) => text)).toEqual(['incr ours', 'get theirs', 'set theirs 1']);
});

test("the race lab's clients are judged as an application's", async ({ world, open }) => {
  const workspace = await open();
  const lab = () => Array.fromAsync(runLab(workspace.redis, { scenario: 'count', workers: 4, operations: 20 }));
  expect((await profile(world, workspace, lab)).races).toContainEqual(expect.objectContaining({ kind: 'lostUpdate' }));
});

test('concurrent counting is one finding, with the interleaved commands as its evidence', async ({ world, open }) => {
  const count = async (client, product) =>
    client.set(`stock:${product}`, Number(await client.get(`stock:${product}`)) + 1);
  const { races } = await profile(world, await open(), async (a, b) => {
    await staged('a GET stock:0; b GET stock:0; b SET stock:0 1; a SET stock:0 1')(a, b);
    for (let product = 1; product < 20; product++) await Promise.all([count(a, product), count(b, product)]);
  });
  expect(races).toMatchObject([{ kind: 'lostUpdate', pattern: 'stock:*' }]);
  expect(races[0].evidence.map(({ client, text }) => [client === races[0].client, text])).toEqual([
    [true, 'GET stock:0'],
    [false, 'SET stock:0 1'],
    [true, 'SET stock:0 1'],
  ]);
});

test('a loop of single reads is found, and the same reads in a pipeline are not', async ({ world, open }) => {
  const { races } = await profile(world, await open(), async (a, b) => {
    for (let id = 0; id < 120; id++) await a.get(`price:${id}`);
    await b.pipeline(Array.from({ length: 500 }, (_, id) => ['get', `name:${id}`])).exec();
  });
  expect(races).toMatchObject([{ kind: 'chatty', pattern: 'price:*', fix: expect.stringMatching(/^MGET price:/) }]);
});

async function correctApplication(client, worker) {
  for (let round = 0; round < 15; round++) {
    do await client.watch('watched');
    while (
      !(await client
        .multi()
        .set('watched', Number(await client.get('watched')) + 1)
        .exec())
    );

    while (!(await client.set('lock:total', worker, 'PX', 60_000, 'NX')));
    await client.set('total', Number(await client.get('total')) + 1);
    await client.eval(RELEASE_LOCK, 1, 'lock:total', worker);

    await client.eval("redis.call('SET', KEYS[1], (redis.call('GET', KEYS[1]) or 0) + 1)", 1, 'scripted');
    await client
      .multi()
      .zadd('jobs', round, `${worker}:${round}`)
      .zrange('jobs', 0, 0)
      .zremrangebyrank('jobs', 0, 0)
      .exec();
    await client.multi().setnx(`once:${round}`, 1).expire(`once:${round}`, 600).exec();
    await client.hincrby('visits', 'total', 1);
    await client.expire('visits', 600);
    await client.hincrby('visits', 'guest', 1);

    if (!(await client.get(`price:${round % 3}`))) await client.set(`price:${round % 3}`, 100 + round, 'EX', 600);
    if (!(await client.hgetall(`product:${round % 3}`)).name)
      await client.hset(`product:${round % 3}`, { name: 'Lamp', stock: round });
    if (round % 4 === 0) await client.del(`price:${round % 3}`, `product:${round % 3}`);
    await client.exists(`page:${round}`);
    await client.set(`page:${round}`, '" "'.repeat(2000), 'NX');
  }
}

test('a correct application under contention raises nothing', async ({ world, open }) => {
  const state = await profile(world, await open(), (...clients) => Promise.all(clients.map(correctApplication)), 6);
  expect(await world.redis.mget('watched', 'total', 'scripted')).toEqual(['90', '90', '90']);
  expect(state.commands).toBeGreaterThan(2000);
  expect(state.races).toEqual([]);
});

test('commands are listed by client, exactly, with transactions and scripts grouped', async ({ world, open }) => {
  const workspace = await open();
  const { clients } = await profile(world, workspace, async (a, b) => {
    await a.call('MULTI');
    await a.call('SET', Buffer.from([0xff]), 'x" "y\\');
    await b.eval("return redis.call('INCR', 'n')", 0);
    await a.call('EXEC');
    await b.auth('default', 'hunter2');
    await b.select(5);
    await b.get('elsewhere');
  });
  const stepsOf = (name) =>
    servicesOf(workspace).profiler.stepsOf(clients.find(({ top }) => top[0].name === name).address);
  expect(stepsOf('MULTI')).toMatchObject([{ text: 'MULTI', inside: [String.raw`SET "\xff" "x\" \"y\\"`] }]);
  expect(stepsOf('EVAL')[0].inside).toEqual(['INCR n']);
  expect(JSON.stringify(servicesOf(workspace).profiler.stepsOf(undefined))).not.toMatch(/hunter2|elsewhere/);
});

test('MONITOR ends by itself, on the server too', async ({ world, api, openInBackend }) => {
  await openInBackend({}, { redis: { url: world.redisUrl, readOnly: true } });
  const { events } = gather(world, (options) => api.activity.profile(undefined, options));
  await expect.poll(() => events.at(-1)?.phase).toBe('idle');
  await api.activity.startProfile({ seconds: 1 });
  await expect.poll(() => events.at(-1).phase).toBe('done');
  await expect.poll(() => world.redis.client('LIST')).not.toMatch(/flags=O/);
});

test('a missing right or a lost connection is named', async ({ world, api, openInBackend }) => {
  await openInBackend({}, { redis: await urlOfUser(world, '-@dangerous') });
  await expect(api.activity.startProfile({ seconds: 5 })).rejects.toMatchObject({
    code: 'denied',
    message: expect.stringContaining('MONITOR'),
  });
  await world.redis.acl('SETUSER', 'dev', '+monitor');
  await api.activity.startProfile({ seconds: 300 });
  const { events } = gather(world, (options) => api.activity.profile(undefined, options));
  await world.redis.client('KILL', 'USER', 'dev');
  await expect.poll(() => events.at(-1)).toMatchObject({ phase: 'failed', error: expect.stringContaining('lost') });
});

import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';

async function outcome(stream) {
  const events = await Array.fromAsync(await stream);
  const exchanges = events.flatMap((event) => event.exchanges ?? []);
  return { ...events.at(-1), exchanges, replies: exchanges.map(({ reply }) => reply) };
}
const run = (api, text, options) => outcome(api.console.run({ text, mode: 'separate', ...options }));
const blocked = async (world) => Number(/blocked_clients:(\d+)/.exec(await world.redis.info('clients'))[1]);

test('replies read as they do in redis-cli', async ({ api, openInBackend }) => {
  await openInBackend();
  const cases = [
    ['set s OK', 'OK'],
    ['GET s', '"OK"'],
    ['GET none', '(nil)'],
    ['INCRBY n 9007199254740993', '(integer) 9007199254740993'],
    [String.raw`hset h "\xff" 1 __proto__ ""`, '(integer) 2'],
    ['hgetall h', '1) "\\xff"\n2) "1"\n3) "__proto__"\n4) ""'],
    ['LPUSH s x', '(error) WRONGTYPE Operation against a key holding the wrong kind of value'],
    ['SMEMBERS none', '(empty array)'],
    [
      `EVAL "return {1,2,3,4,5,6,7,8,{'a',{}},redis.status_reply('fine')}" 0`,
      `${[1, 2, 3, 4, 5, 6, 7, 8].map((n) => ` ${n}) (integer) ${n}\n`).join('')} 9) 1) "a"\n    2) (empty array)\n10) fine`,
    ],
    ['INFO keyspace', expect.stringMatching(/^# Keyspace\ndb0:keys=3/)],
  ];
  const { replies } = await run(api, cases.map(([command]) => command).join('\n'));
  expect(replies).toEqual(cases.map(([, reply]) => reply));
});

test('a huge reply is cut and says so, and the next one is intact', async ({ api, world, openInBackend }) => {
  await openInBackend();
  await world.redis.setrange('big', 3_000_000, 'x');
  const { exchanges } = await run(api, 'GET big\nPING', { mode: 'pipeline' });
  expect(exchanges).toMatchObject([{ cut: true }, { cut: false, reply: 'PONG' }]);
  expect(exchanges[0].reply.length).toBeLessThanOrEqual(100_000);
});

test('a block runs as separate commands, a pipeline or a transaction', async ({ api, openInBackend }) => {
  await openInBackend();
  const block = 'DEL n\nINCR n\nINCR n';
  expect(await run(api, block)).toMatchObject({
    roundTrips: 3,
    replies: ['(integer) 0', '(integer) 1', '(integer) 2'],
  });
  expect(await run(api, block, { mode: 'pipeline' })).toMatchObject({ roundTrips: 1, exchanges: { length: 3 } });
  expect(await run(api, block, { mode: 'transaction' })).toMatchObject({
    roundTrips: 2,
    replies: ['OK', 'QUEUED', 'QUEUED', 'QUEUED', '1) (integer) 1\n2) (integer) 1\n3) (integer) 2'],
  });
});

test('nothing runs after a MULTI or SELECT that failed', async ({ api, world, openInBackend }) => {
  await openInBackend({}, { redis: await urlOfUser(world, '-multi') });
  expect(await run(api, 'SET a 1', { mode: 'transaction' })).toMatchObject({ unsent: 2 });
  expect(await run(api, 'SELECT 99\nSET a 1')).toMatchObject({ unsent: 1 });
  expect(await world.redis.dbsize()).toBe(0);
});

test('SELECT lasts through a lost connection and reaches no other screen', async ({ api, world, openInBackend }) => {
  const workspace = await openInBackend();
  await world.redis.set('where', 'zero');
  await run(api, 'SELECT 3\nSET where three');
  await world.redis.client('KILL', 'TYPE', 'normal');
  await expect.poll(async () => (await run(api, 'GET where')).replies).toEqual(['"three"']);
  expect(await api.console.state()).toMatchObject({ db: 3 });
  await expect.poll(() => workspace.redis.call('GET', 'where')).toBe('zero');
});

test('a transaction lost with its connection is not continued outside one', async ({ api, world, openInBackend }) => {
  await openInBackend();
  await run(api, 'MULTI');
  expect(await api.console.state()).toMatchObject({ inTransaction: true });
  await world.redis.client('KILL', 'TYPE', 'normal');
  await expect(run(api, 'SET a 1')).rejects.toMatchObject({ code: 'connection' });
  expect(await world.redis.dbsize()).toBe(0);
  expect(await api.console.state()).toMatchObject({ inTransaction: false });
});

test('a blocking command stalls nothing else, and cancelling frees it on the server', async ({
  api,
  world,
  openInBackend,
}) => {
  const workspace = await openInBackend();
  const waiting = gather(world, (options) =>
    api.console.run({ text: 'BLPOP jobs 0\nSET after 1', mode: 'separate' }, options),
  );
  await expect.poll(() => blocked(world)).toBe(1);
  expect(await workspace.redis.call('PING')).toBe('PONG');
  await waiting.stop();
  await expect.poll(() => blocked(world)).toBe(0);
  await world.redis.rpush('jobs', 'kept');
  expect((await run(api, 'LLEN jobs\nEXISTS after')).replies).toEqual(['(integer) 1', '(integer) 0']);
});

test('cancelling a script that loops frees the server', async ({ api, world, openInBackend }) => {
  await openInBackend();
  await world.redis.config('SET', 'lua-time-limit', 10);
  const input = { script: 'while true do end', keys: '', args: '', readOnly: false };
  const looping = gather(world, (options) => api.console.evaluate(input, options));
  await expect.poll(() => world.redis.get('a').catch(String)).toMatch(/BUSY/);
  await looping.stop();
  await expect.poll(() => world.redis.get('a')).toBeNull();
});

/** Cancels the block once `isDue`, and gives the run's account of it. */
async function cancelled(api, text, mode, isDue) {
  const running = run(api, text, { mode, confirmed: true });
  await expect.poll(isDue).toBeTruthy();
  await api.console.cancel();
  return (await running).cancelled;
}
const isBusy = (world) => async () => /BUSY/.test(await world.redis.get('a').catch(String));
const LOOP = 'EVAL_RO "while true do end" 0';

test.for([
  ['separate', 'INCR n\nINCR n\nBLPOP jobs 0\nINCR n'],
  ['pipeline', 'INCR n\nINCR n\nBLPOP jobs 0\nINCR n'],
])(
  'cancelling a blocked %s block says what ran and what waited',
  async ([mode, text], { api, world, openInBackend }) => {
    await openInBackend();
    expect(await cancelled(api, text, mode, () => blocked(world))).toEqual({
      ran: 2,
      notRun: 2,
      unknown: 0,
      waiting: 'BLPOP jobs 0',
    });
    expect([await world.redis.get('n'), await blocked(world)]).toEqual(['2', 0]);
  },
);

test('cancelling a long block counts exactly the commands that ran', async ({ api, world, openInBackend }) => {
  await openInBackend();
  const account = await cancelled(api, 'INCR n\n'.repeat(100_000), 'separate', () => world.redis.get('n'));
  const ran = Number(await world.redis.get('n'));
  expect(account).toEqual({ ran, notRun: 100_000 - ran, unknown: 0 });
});

test('commands that a cancel leaves queued in a MULTI did not run', async ({ api, world, openInBackend }) => {
  await openInBackend();
  const text = `INCR before\nMULTI\n${'INCR n\n'.repeat(100_000)}EXEC`;
  const isQueuing = async () => /multi=[1-9]/.test(await world.redis.client('LIST'));
  expect(await cancelled(api, text, 'separate', isQueuing)).toMatchObject({ ran: 2, unknown: 0 });
  expect(await world.redis.keys('*')).toEqual(['before']);
});

test('a command that a stalled server leaves unanswered is not said to be dropped', async ({
  api,
  world,
  openInBackend,
}) => {
  await openInBackend();
  await world.redis.client('PAUSE', 60_000, 'WRITE');
  expect(await cancelled(api, 'PING\nINCR n\nINCR n', 'separate', () => blocked(world))).toEqual({
    ran: 1,
    notRun: 1,
    unknown: 1,
    waiting: 'INCR n',
  });
  await world.redis.client('UNPAUSE');
});

test.for([
  ['separate', `PING\n${LOOP}\nPING`, { ran: 2, notRun: 1 }],
  ['separate', `MULTI\n${LOOP}\nEXEC`, { ran: 3, notRun: 0 }],
  ['pipeline', `PING\n${LOOP}\n${LOOP}\nPING`, { ran: 4, notRun: 0 }],
  ['transaction', `PING\n${LOOP}`, { ran: 2, notRun: 0 }],
])(
  'a script is killed, in a read-only workspace too: %s, %j',
  async ([mode, text, counts], { api, world, openInBackend }) => {
    await openInBackend({}, { redis: { url: world.redisUrl, readOnly: true } });
    await world.redis.config('SET', 'lua-time-limit', 10);
    expect(await cancelled(api, text, mode, isBusy(world))).toEqual({
      ...counts,
      unknown: 0,
      script: { outcome: 'killed' },
    });
    expect(await world.redis.get('a')).toBeNull();
  },
);

test('a script that has written cannot be stopped, and the cancel says so', async ({ api, world, openInBackend }) => {
  await openInBackend();
  await world.redis.config('SET', 'lua-time-limit', 10);
  const text = `PING\nEVAL "redis.call('SET', 'a', 1) while true do end" 0\nPING`;
  expect(await cancelled(api, text, 'separate', isBusy(world))).toMatchObject({
    ran: 1,
    unknown: 1,
    notRun: 1,
    waiting: expect.stringMatching(/^EVAL /),
    script: { outcome: 'running', reason: expect.stringContaining('UNKILLABLE') },
  });
  await world.redisServer.kill();
});

test('a block with a dangerous command sends nothing until it is confirmed', async ({ api, world, openInBackend }) => {
  await openInBackend();
  await world.redis.set('kept', 1);
  const block = `SET a 1\nkeys *\nconfig Set maxmemory 0\nEVAL "return redis.call('flushall')" 0`;
  expect((await run(api, block)).risks.map(({ risk }) => risk)).toEqual(['blocks', 'reconfigures', 'erases']);
  expect(await world.redis.keys('*')).toEqual(['kept']);
  await run(api, block, { confirmed: true });
  expect(await world.redis.dbsize()).toBe(0);
});

test('a read-only connection refuses every way of writing', async ({ api, world, openInBackend }) => {
  await openInBackend({}, { redis: { url: world.redisUrl, readOnly: true } });
  await world.redis.multi().set('s', 'v').rpush('l', 2, 1).exec();
  const writes = [
    'GETEX s EX 1',
    `EVAL "redis.call('DEL','s')" 0`,
    'FCALL f 0',
    'SORT l STORE out',
    'flushall',
    'CONFIG SET save ""',
  ];
  for (const text of writes) {
    for (const mode of ['separate', 'pipeline', 'transaction']) {
      await expect(run(api, text, { mode, confirmed: true })).rejects.toThrow(/read-only/);
    }
  }
  const script = { script: "return redis.call('DEL', KEYS[1])", keys: 's', args: '' };
  await expect(outcome(api.console.evaluate({ ...script, readOnly: false }))).rejects.toThrow(/read-only/);
  expect((await outcome(api.console.evaluate({ ...script, readOnly: true }))).exchanges[0].failed).toBe(true);
  await expect(api.recipes.run({ recipe: 'lock', step: 'acquire', values: {} })).rejects.toThrow(/read-only/);
  expect((await run(api, 'TTL s\nDBSIZE', { mode: 'transaction' })).replies.at(-1)).toBe(
    '1) (integer) -1\n2) (integer) 2',
  );
});

test('commands that would take the connection over point to their own screen', async ({ api, openInBackend }) => {
  await openInBackend();
  await expect(run(api, 'subscribe news')).rejects.toThrow(/Pub\/sub in Activity/);
  await expect(run(api, 'MONITOR')).rejects.toThrow(/Profiler/);
  await expect(run(api, 'HELLO 3')).rejects.toThrow(/how the server replies/);
});

test('a script gets its keys and arguments as typed', async ({ api, openInBackend }) => {
  await openInBackend();
  const input = {
    script: '-- 값\nreturn {KEYS[2], ARGV[1], #ARGV}',
    keys: 'a "b c"',
    args: '"\\xff" 2',
    readOnly: false,
  };
  expect((await outcome(api.console.evaluate(input))).replies).toEqual(['1) "b c"\n2) "\\xff"\n3) (integer) 2']);
});

test('no password reaches the history or the transcript', async ({ api, world, openInBackend }) => {
  await openInBackend();
  const secrets = [
    'acl setuser ann on >hunter2 +@all',
    'AUTH ann hunter2',
    'HELLO 2 AUTH ann hunter2',
    'CONFIG SET maxmemory 0 masterauth hunter2',
    `MIGRATE 127.0.0.1 ${world.redisServer.port} "" 0 1 AUTH hunter2 KEYS none`,
    'redis-cli -a hunter2',
    'ECHO redis://ann:hunter2@localhost',
    '# AUTH hunter2',
  ];
  const { exchanges } = await run(api, ['PING', ...secrets, 'TIME'].join('\n'), { confirmed: true, mode: 'pipeline' });
  expect(exchanges.map(({ command }) => command).join()).not.toContain('hunter2');
  expect(await api.console.history()).toEqual(['PING\nTIME']);
  const folder = join(world.host.dataFolder, 'console');
  const path = join(folder, (await readdir(folder))[0]);
  expect(await readFile(path, 'utf8')).not.toContain('hunter2');

  await openInBackend();
  expect(await api.console.history()).toEqual(['PING\nTIME']);
  await writeFile(path, '{"version":2}');
  await expect(api.console.history()).rejects.toThrow(/newer Keyrow/);
});

test("hints come from the server's own docs", async ({ api, openInBackend }) => {
  await openInBackend();
  const docs = new Map((await api.console.docs()).map((doc) => [doc.name, doc]));
  expect(docs.get('SET').syntax).toMatch(/^key value \[NX\|XX.*\[EX seconds\|PX milliseconds/);
  expect(docs.get('SET').keywords).toContain('KEEPTTL');
  expect(docs.get('HSET').syntax).toBe('key field value [field value ...]');
  expect(docs.get('CONFIG GET').summary).toMatch(/configuration/);
});

import { expect } from 'vitest';
import { render } from '../../../../shared/messages/message.ts';
import { addEveryType, send, snapshotOf, test } from '../../../testing/keys.ts';

const DAY = 86_400_000;

test('deleting a folder removes the previewed keys under that very prefix, and no others', async ({
  world,
  screen,
}) => {
  await world.redis.mset({ 'g[1]:a': 1, 'g[1]:hot': 1, 'g1:a': 2, 'g[1]:': 3, 'g[1]': 4 });
  await send(world, 'SET', '\xac\xed\x00\x05t\x00\x06g[1]:j', 1);
  const plan = await screen.planDelete({ listing: (await screen.scanned()).id, folder: 'g[1]:' });
  expect(plan.summary).toMatchObject({ title: 'Delete 3 keys in g[1]:', warnings: [], needsForce: [] });
  await world.redis.mset({ 'g[1]:late': 1, 'g[1]:hot': 2 });
  expect(await screen.apply(plan)).toMatchObject({ applied: 2, skipped: 1 });
  expect((await world.redis.keys('*')).sort()).toEqual(['g1:a', 'g[1]', 'g[1]:', 'g[1]:hot', 'g[1]:late']);
});

test('a deletion of every type is undone exactly, long collections too', async ({ world, screen }) => {
  const keys = await addEveryType(world);
  const fill =
    "redis.call('HSET', 'hash', i, i) redis.call('RPUSH', 'list', i) redis.call('SADD', 'set', i) redis.call('ZADD', 'zset', i / 7, i) redis.call('XADD', 'stream', '*', 'i', i)";
  await world.redis.eval(`for i = 1, 5000 do ${fill} end`, 0);
  const before = await snapshotOf(world, keys);
  const outcome = await screen.apply(screen.planDelete({ keys }));
  expect(await world.redis.dbsize()).toBe(0);
  expect(await screen.undo(outcome)).toMatchObject({ applied: 8 });
  expect(await snapshotOf(world, keys)).toEqual(before);
});

test('a key too large to keep a copy of is deleted only once the user is told and agrees', async ({
  world,
  screen,
}) => {
  await world.redis.setrange('big', 17 * 2 ** 20, 'x');
  await world.redis.set('small', 1);
  expect(await screen.edit({ kind: 'rename', key: 'small', to: 'big' }, ['replace'])).toMatchObject({ ask: 'noUndo' });
  const plan = await screen.planDelete({ keys: ['big'] });
  expect(plan.summary.needsForce).toEqual([expect.stringMatching(/^big is too large.*Undo cannot bring it back/)]);
  await expect(screen.apply(plan)).rejects.toMatchObject({ code: 'refused' });
  expect(await world.redis.exists('big')).toBe(1);
  expect(await screen.apply(plan, true)).toMatchObject({ applied: 1 });
});

test("a plan's remarks and reasons follow the language, also in History, and the user's text does not", async ({
  world,
  api,
  screen,
}) => {
  await world.redis.rpush('list', '2 more', ...Array(9).fill('x'));
  await world.redis.set('hot', 1);
  const plan = await screen.planDelete({ keys: ['list', 'hot'] });
  await world.redis.set('hot', 2);
  const page = { offset: 0, limit: 1 };
  const inKorean = ({ rows: [{ fields }] }) => [fields[0], fields.at(-1)].map(({ before }) => render(before, 'ko'));
  expect(inKorean(await api.plans.changes({ plan: plan.id, page }))).toEqual(['2 more', '외 2개']);
  const { run } = await screen.apply(plan);
  expect(inKorean(await api.history.changes({ run, page }))).toEqual(['2 more', '외 2개']);
  const [{ reason }] = (await api.plans.problems({ plan: plan.id, page })).rows;
  expect(render(reason, 'ko')).toMatch(/[가-힣]/);
});

test('a plan made from an unfinished scan says so', async ({ world, api, screen }) => {
  await world.redis.eval("for i = 1, 100000 do redis.call('SET', 'k' .. i, i) end", 0);
  const listing = await screen.browse({ search: '777' });
  await api.keys.stop({ listing: listing.id });
  await listing.ended();
  expect((await screen.planDelete({ listing: listing.id })).summary.warnings).toEqual([
    expect.stringContaining('found so far'),
  ]);
});

test('bulk expiry sets the previewed keys, and undo gives each its own expiry back', async ({ world, screen }) => {
  const keys = await addEveryType(world);
  const before = await snapshotOf(world, keys);
  const outcome = await screen.apply(screen.planExpiry({ keys }, { inMs: 7 * DAY }));
  expect(await snapshotOf(world, keys)).toEqual(before.map((key) => ({ ...key, days: 7 })));
  await screen.undo(outcome);
  expect(await snapshotOf(world, keys)).toEqual(before);
});

test('export and import lose nothing, and the import can be undone', async ({ world, screen }) => {
  const keys = await addEveryType(world);
  const before = await snapshotOf(world, keys);
  const file = await screen.exported({ keys });
  await world.redis.flushall();
  const outcome = await screen.apply(screen.planImport(`\ufeff${file.replaceAll('\n', '\r\n')}`));
  expect(await snapshotOf(world, keys)).toEqual(before);
  await screen.undo(outcome);
  expect(await world.redis.dbsize()).toBe(0);
});

test('an import replaces keys only on request, and leaves out what has expired unless expiry restarts', async ({
  world,
  screen,
}) => {
  const exportedAt = Date.now() - 10 * DAY;
  const line = (key, expiresAt) => ({ key, expiresAt, contents: { type: 'string', value: 'new' } });
  const lines = [
    { format: 'keyrow-keys', version: 1, exportedAt },
    line('a'),
    line('old', exportedAt + 2 * DAY),
    { end: true },
  ];
  const file = lines.map((each) => JSON.stringify(each)).join('\n');
  await world.redis.sadd('a', 'mine');
  expect((await screen.planImport(file)).summary).toMatchObject({ counts: {}, problemCount: 2 });
  const outcome = await screen.apply(screen.planImport(file, { replace: true, restartExpiry: true }));
  expect(await snapshotOf(world, ['a', 'old'])).toMatchObject([{ value: 'new' }, { value: 'new', days: 2 }]);
  await screen.undo(outcome);
  expect(await world.redis.smembers('a')).toEqual(['mine']);
});

test('a foreign, newer, damaged or shortened file is refused with its cause', async ({ world, screen }) => {
  const file = await screen.exported({ keys: await addEveryType(world) });
  const lines = file.trim().split('\n');
  for (const [text, cause] of [
    ['', 'is empty'],
    ['key,type\na,string', 'not a file of keys'],
    [file.replace('"version":1', '"version":2'), 'needs a newer Keyrow'],
    [`// my keys\n${file}`, 'its first line is not'],
    [file.replace('"inf"', '"high"').replaceAll('\n', '\r'), 'Line 7 is not a key'],
    [lines.slice(0, -1).join('\n'), 'cut short'],
    [`${lines[0]}\n${lines[1].slice(0, 20)}`, 'Line 2 is not JSON'],
    [file.replace('"inf"', '"high"'), 'Line 7 is not a key'],
  ]) {
    await expect(screen.planImport(text)).rejects.toThrow(cause);
  }
});

test('an export fails, and does not look whole, if a key cannot be read', async ({ world, screen, openInBackend }) => {
  await world.redis.mset({ 'mine:1': 1, secret: 2 });
  await world.redis.acl('SETUSER', 'dev', 'on', '>pw', '~mine:*', '+@all');
  await openInBackend({}, { redis: world.redisUrl.replace('//', '//dev:pw@'), sql: undefined });
  const listing = await screen.scanned();
  expect((await listing.rows()).map(({ type }) => type)).toEqual(['string', 'unknown']);
  await expect(screen.exported({ listing: listing.id })).rejects.toThrow('Cannot export secret');
});

test('in a CSV export, formulas stay text', async ({ world, screen }) => {
  await world.redis.multi().set('y', '=1+1').hset('@h', '+f', 'a,"b"\n값').exec();
  const csv = await screen.exported({ keys: ['y', '@h'] }, 'csv');
  expect(csv).toBe(`\ufeffkey,type,expires,entry,field,value\ny,string,,,,'=1+1\n'@h,hash,,,'+f,"a,""b""\n값"\n`);
});

test("the preview warns of the engines' own keys, and not of rows, which stay", async ({
  world,
  screen,
  openInBackend,
}) => {
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT)');
  await world.redis.multi().hset('cart:1', 'total', 1).mset({ 'cart:1:views': 1, 'keyrow:state': 1 }).exec();
  await openInBackend({
    carts: { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: { feed: 'keyspace', deletes: true } },
  });
  const warningsFor = async (...keys) => (await screen.planDelete({ keys })).summary.warnings;
  expect(await warningsFor('cart:1:views')).toEqual([]);
  expect(await warningsFor('cart:1', 'keyrow:state')).toEqual([expect.stringContaining('own state')]);
});

test('keys that changed after the preview can be deleted as they are, and undo brings back just that', async ({
  world,
  api,
  screen,
}) => {
  const keys = ['hash', 'list', 'set', 'zset', 'stream', 'str:\xff'];
  await addEveryType(world);
  const plan = await screen.planDelete({ keys });
  await world.redis.multi().hset('hash', 'n', 1).rpush('list', 1).sadd('set', 7).zincrby('zset', 1, 'a').exec();
  await world.redis.xadd('stream', '*', 'n', 1);
  await send(world, 'APPEND', 'str:\xff', '\xfe');
  const before = await snapshotOf(world, keys);
  expect(await screen.apply(plan)).toMatchObject({ applied: 0, skipped: 6 });
  const run = await api.keys.deleteChanged({ plan: plan.id });
  expect((await world.redis.keys('*')).sort()).toEqual(['', 'hollow']);
  expect(await api.history.runs()).toMatchObject([{ counts: { evict: 6 }, uncertain: 0, progress: 'complete' }]);
  expect(await screen.undo({ run })).toMatchObject({ applied: 6, skipped: 0 });
  expect(await snapshotOf(world, keys)).toEqual(before);
});

test('a counter that never rests is deleted, and its last count is the one that is kept', async ({
  world,
  api,
  screen,
}) => {
  await world.redis.set('hits', 1000);
  const plan = await screen.planDelete({ keys: ['hits'] });
  let last = await world.redis.incr('hits');
  const counting = (async () => {
    for (let next = last; next >= last; next = await world.redis.incr('hits')) last = next;
  })();
  expect(await screen.apply(plan)).toMatchObject({ skipped: 1 });
  const run = await api.keys.deleteChanged({ plan: plan.id });
  await counting;
  await world.redis.del('hits');
  await screen.undo({ run });
  expect(await world.redis.get('hits')).toBe(String(last));
});

test('"all listed" takes in a key that a list which is not live had not heard of', async ({ world, screen }) => {
  await world.redis.mset({ 'a:1': 1, 'b:1': 1 });
  const listing = await screen.scanned({ search: 'a:' });
  await world.redis.mset({ 'a:2': 1, 'b:2': 1 });
  expect((await screen.planDelete({ listing: listing.id })).summary.counts).toEqual({ evict: 2 });
  expect(await listing.keys()).toEqual(['a:1', 'a:2']);
});

test.for(['9000000000000000', '900000000000000000', '9223372036854775807'])(
  'a key that expires at %s is exported and imported',
  async (at, { world, screen }) => {
    await world.redis.multi().set('k', 1).pexpireat('k', at).exec();
    expect(await screen.exported({ keys: ['k'] }, 'csv')).toMatch(/^k,string,\d{16,19},/m);
    const text = await screen.exported({ keys: ['k'] });
    await world.redis.del('k');
    expect(await screen.apply(screen.planImport(text))).toMatchObject({ applied: 1 });
    expect((await world.redis.pttl('k')) / Number(at)).toBeCloseTo(1, 2);
  },
);

import * as fc from 'fast-check';
import { expect } from 'vitest';
import { utf8 } from '../../../shared/bytes.ts';
import { raw, send, test } from '../../testing/keys.ts';
import { globSearch } from './search.ts';

const JAVA_KEY = '\xac\xed\x00\x05t\x00\x06user:1';

const outline = (rows) =>
  rows.map(
    ({ depth, name, kind, count }) =>
      `${'  '.repeat(depth)}${name.text}${name.mark ? ` <${name.mark}>` : ''}${kind === 'folder' ? ` (${count})` : ''}`,
  );

const addKeys = (world, prefix, count) =>
  world.redis.eval("for i = 1, tonumber(ARGV[2]) do redis.call('SET', ARGV[1] .. i, i) end", 0, prefix, count);

test('every key is reachable in the tree, and no level is nameless', async ({ world, screen }) => {
  await world.redis.mset({
    'user::1': 'a',
    'user:3': 'c',
    ':tag:1': 'd',
    'tail:': 'e',
    both: 'f',
    'both:x': 'g',
    '': 'v',
  });
  const listing = await screen.scanned();
  expect(outline(await listing.rows({ separator: ':' }))).toEqual([
    ':tag: (1)',
    '  1',
    'both: (1)',
    '  x',
    'user: (2)',
    '  3',
    '  :1',
    '',
    'both',
    'tail:',
  ]);
  expect(outline(await listing.rows({ separator: ':', expanded: false, toggled: ['both:'] }))).toHaveLength(7);
});

test('binary names are escaped, and a Java name lies beside its plain twin with a mark', async ({ world, screen }) => {
  for (const key of [JAVA_KEY, 'user:1', 'u:\x92\xb5x\xc0']) await send(world, 'SET', key, 'v');
  const rows = await (await screen.scanned()).rows({ separator: ':' });
  expect(outline(rows)).toEqual(['u: (1)', '  \\x92\\xb5x\\xc0 <bytes>', 'user: (2)', '  1', '  1 <java>']);
  expect(rows.flatMap((row) => row.key ?? [])).toEqual(['u:\x92\xb5x\xc0', 'user:1', JAVA_KEY]);
  expect(outline(await (await screen.scanned({ decoder: 'text', search: 'user' })).rows())[1]).toMatch(/^\\xac\\xed/);
});

test('search is literal unless glob is chosen, and finds Korean text and typed bytes', async ({ world, screen }) => {
  const korean = utf8('상품:가격:1');
  for (const key of ['g[1]:a', 'g1:a', 'a*b', 'a\\b', korean, 'u:\x92\xb5', 'u:\\x92'])
    await send(world, 'SET', key, 'v');
  const found = async (search, glob = false) => (await screen.scanned({ search, glob })).keys();
  expect(await found('g[1]')).toEqual(['g[1]:a']);
  expect(await found('g[1]*', true)).toEqual(['g1:a']);
  expect(await found('*')).toEqual(['a*b']);
  expect(await found('a\\b')).toEqual(['a\\b']);
  expect(await found('가격')).toEqual([korean]);
  expect(await found(':\\x92')).toEqual(['u:\\x92', 'u:\x92\xb5']);
  expect(await found('u:\\x92?', true)).toEqual(['u:\x92\xb5']);
  expect((await (await screen.scanned({ search: '상품' })).rows())[0].name).toEqual({ text: '상품:가격:1' });
});

test('a glob matches live keys exactly as the server matches scanned ones', async ({ world }) => {
  const keys = ['a', 'b', 'c', 'ab', 'a-', 'a]', '[a', '^', 'a\\', 'a*b', '\n', 'a.b'];
  for (const key of keys) await world.redis.set(key, 1);
  const glob = fc.string({ unit: fc.constantFrom(...'abc*?[]^-\\.'), minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(glob, async (text) => {
    const search = globSearch(text);
    expect(keys.filter(search.test).sort()).toEqual((await world.redis.keys(raw(search.match))).sort());
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test('rows carry type, time to live and size, and can be filtered by type', async ({ world, screen }) => {
  await world.redis.set('s', 'v', 'EX', 3_456_000);
  await world.redis.hset('h', 'f', 1);
  const [hash, string] = await (await screen.scanned()).rows();
  expect(hash).toMatchObject({ key: 'h', type: 'hash', memory: expect.any(Number) });
  expect([hash.ttlMs, Math.round(string.ttlMs / 86_400_000)]).toEqual([undefined, 40]);
  expect(await (await screen.scanned({ type: 'hash' })).keys()).toEqual(['h']);
});

test('a large scan shows its first batch, keeps rows in place, can be stopped, and has no cap', async ({
  world,
  api,
  screen,
}) => {
  await addKeys(world, 'big:', 100_000);
  await addKeys(world, 'other:', 20_000);
  const stopped = await screen.browse();
  await api.keys.stop({ listing: stopped.id });
  expect(stopped.states[0]).toMatchObject({ phase: 'scanning' });
  expect(stopped.states[0].found).toBeGreaterThan(0);
  await stopped.ended();
  expect(stopped.states.at(-1).phase).toBe('stopped');
  expect(stopped.states.at(-1).found).toBeLessThan(120_000);

  const whole = await screen.browse();
  const early = await whole.keys();
  await whole.ended();
  expect((await whole.rows({}, false)).map(({ key }) => key)).toEqual(early);
  expect(whole.states.at(-1)).toMatchObject({ phase: 'done', found: 120_000, databaseSize: 120_000 });
  await whole.rows({ separator: ':' });
  expect(outline((await whole.page(100_000, 3)).rows)).toEqual(['  100000', 'other: (20000)', '  1']);
});

test('a server that goes away mid-scan fails the listing, which never passes for whole', async ({ world, screen }) => {
  await addKeys(world, 'k:', 200_000);
  const listing = await screen.browse();
  await world.redisServer.kill();
  await listing.ended();
  expect(listing.states.at(-1)).toMatchObject({ phase: 'failed', error: expect.stringContaining('Redis') });
});

test('with notifications on, keys come and go in a filtered listing, and a cut is reported', async ({
  world,
  screen,
}) => {
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await world.redis.hset('cart:1', 'f', 1);
  const listing = await screen.scanned({ live: true, search: 'cart:*', glob: true, type: 'hash' });
  expect(listing.states.at(-1).updates).toBe('live');
  await world.redis
    .multi()
    .set('cart:text', 1)
    .hset('other', 'f', 1)
    .rename('cart:1', 'cart:2')
    .hset('cart:3', 'f', 1)
    .exec();
  await expect.poll(listing.keys).toEqual(['cart:2', 'cart:3']);
  await world.redis.client('KILL', 'TYPE', 'pubsub');
  await expect.poll(() => listing.states.at(-1).updates).toBe('missed');
});

test('with notifications off, it says so, shows edits made here, and polls the open key', async ({
  world,
  api,
  screen,
}) => {
  await world.redis.set('a', 'one');
  const listing = await screen.scanned({ live: true });
  expect(listing.states.at(-1)).toMatchObject({ updates: 'disabled', missingFlags: expect.stringContaining('K') });
  await screen.edit({ kind: 'rename', key: 'a', to: 'b' });
  await expect.poll(listing.keys).toEqual(['b']);

  const watch = await api.keys.watch({ key: 'b', live: true });
  expect((await watch.next()).value).toMatchObject({ type: 'string', length: 3 });
  await world.redis.set('b', 'three');
  for await (const info of watch) if (info.length === 5) break;
  expect(await world.redis.config('GET', 'notify-keyspace-events')).toEqual(['notify-keyspace-events', '']);
});

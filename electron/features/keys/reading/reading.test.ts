import { gunzipSync, gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { scoreDigits, timeOfScore } from '../../../../shared/keys/scores.ts';
import { raw, send, test as withScreen } from '../../../testing/keys.ts';

const test = withScreen.extend({
  all: ({ api, screen: _ }, use) =>
    use(async (query) => {
      const entries = [];
      let cursor: string | undefined;
      do {
        const page = await api.keys.entries({ ...query, cursor });
        entries.push(...page.entries);
        cursor = page.next;
      } while (cursor !== undefined);
      return entries;
    }),
});

const fill = (world, call, count) => world.redis.eval(`for i = 1, ${count} do redis.call(${call}) end`, 0);
const ids = (entries) => entries.map(({ id }) => id);

test('binary fields and __proto__ stay three distinct fields', async ({ world, all }) => {
  await send(world, 'HSET', 'h', '\xff', 1, '\xfe', 2, '__proto__', 3);
  expect((await all({ key: 'h', type: 'hash' })).map(({ id, name, value }) => [id, name.text, value.text])).toEqual([
    ['\xff', '\\xff', '1'],
    ['\xfe', '\\xfe', '2'],
    ['__proto__', '__proto__', '3'],
  ]);
});

test('field and value have decoders of their own', async ({ world, all }) => {
  await send(world, 'HSET', 'm', '\xa2k1', '\x01');
  const [entry] = await all({ key: 'm', type: 'hash', decoders: { field: 'msgpack', value: 'msgpack' } });
  expect(entry).toMatchObject({
    id: '\xa2k1',
    name: { text: 'k1', mark: 'msgpack' },
    value: { text: '1', mark: 'msgpack' },
  });
  const [half] = await all({ key: 'm', type: 'hash', decoders: { field: 'text', value: 'msgpack' } });
  expect([half.name.text, half.value.text]).toEqual(['\\xa2k1', '1']);
});

test('a huge hash gives its count and a first page, is never read whole, and can be searched', async ({
  world,
  api,
  all,
}) => {
  await fill(world, "'HSET', 'h', 'f' .. i, 'v' .. i", 200_000);
  const watch = await api.keys.watch({ key: 'h', live: false });
  expect((await watch.next()).value.length).toBe(200_000);
  const page = await api.keys.entries({ key: 'h', type: 'hash' });
  expect(page.entries.length).toBeLessThan(500);
  expect(page.next).toBeDefined();
  expect(ids(await all({ key: 'h', type: 'hash', search: 'v199999' }))).toEqual(['f199999']);
  expect(await world.redis.info('commandstats')).not.toMatch(/hgetall|hkeys|hvals/);
});

test('a huge string gives a bounded start that cannot be written back, and all of it to save', async ({
  world,
  api,
  screen,
}) => {
  await world.redis.setrange('big', 12_582_911, 'x');
  const place = { type: 'string', key: 'big' };
  const { bytes, size } = await api.keys.value(place);
  expect([bytes.length, size]).toEqual([65_536, 12_582_912]);
  await expect(screen.edit({ kind: 'setString', key: 'big', before: bytes, value: `${bytes}y` })).rejects.toMatchObject(
    { code: 'conflict' },
  );
  const whole = (await Array.fromAsync(await api.keys.download(place), atob)).join('');
  expect([whole.length, whole.at(-1)]).toEqual([12_582_912, 'x']);
});

test('pages of lists, sorted sets and streams miss nothing in either direction, even among equal scores', async ({
  world,
  all,
}) => {
  await fill(world, "'RPUSH', 'list', i", 450);
  await fill(world, "'ZADD', 'zset', math.floor(i / 300), 1000 + i", 700);
  await fill(world, "'XADD', 'stream', math.ceil(i / 7) .. '-' .. i, 'n', i", 450);
  for (const [type, length] of Object.entries({ list: 450, zset: 700, stream: 450 })) {
    const forward = ids(await all({ key: type, type }));
    expect(new Set(forward).size).toBe(length);
    expect(ids(await all({ key: type, type, descending: true }))).toEqual(forward.toReversed());
  }
  const ones = await world.redis.zrangebyscore('zset', 1, 1);
  expect(ids(await all({ key: 'zset', type: 'zset', min: '1', max: '1' }))).toEqual(ones);
  expect(ids(await all({ key: 'zset', type: 'zset', min: '1', max: '1', descending: true }))).toEqual(
    ones.toReversed(),
  );
  expect(await all({ key: 'stream', type: 'stream', min: '2', max: '3', descending: true })).toHaveLength(14);
});

test('scores keep all their digits, and those that are times give dates', async ({ world, all }) => {
  await world.redis.zadd('z', 1447852714, 'a', '1767225600123456', 'b', '+inf', 'c', '1e18', 'd', 42, 'e');
  const shown = (await all({ key: 'z', type: 'zset' })).map(({ id, score }) => [
    id,
    scoreDigits(score),
    timeOfScore(score) && new Date(timeOfScore(score)).toISOString(),
  ]);
  expect(shown).toEqual([
    ['e', '42', undefined],
    ['a', '1447852714', '2015-11-18T13:18:34.000Z'],
    ['b', '1767225600123456', '2026-01-01T00:00:00.123Z'],
    ['d', '1000000000000000000', undefined],
    ['c', 'inf', undefined],
  ]);
});

test('a decoded value is edited in its own encoding, and one that would not survive that is read-only', async ({
  api,
  screen: _,
}) => {
  const java = '\xac\xed\x00\x05t\x00\x02hi';
  expect(await api.keys.decode({ bytes: java })).toEqual({ encoding: 'java', text: 'hi', structured: false });
  expect(await api.keys.encode({ text: 'hey', encoding: 'java', before: java })).toBe('\xac\xed\x00\x05t\x00\x03hey');
  const zipped = gzipSync('one').toString('latin1');
  expect(gunzipSync(raw(await api.keys.encode({ text: '값', encoding: 'gzip', before: zipped }))).toString()).toBe(
    '값',
  );
  expect(await api.keys.encode({ text: '{"a": 2}', encoding: 'msgpack', before: '\x81\xa1a\x01' })).toBe(
    '\x81\xa1a\x02',
  );
  expect((await api.keys.decode({ bytes: gzipSync(raw('\xff')).toString('latin1') })).readOnly).toBeDefined();
  expect(await api.keys.decode({ bytes: 'plain' })).toBeNull();
});

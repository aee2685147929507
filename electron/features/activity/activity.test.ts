import { expect } from 'vitest';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';
import { Tail } from './tail.ts';

async function frames(world, open) {
  const { events, stop } = gather(world, open);
  await expect.poll(() => events.length).toBeGreaterThan(0);
  return { events, stop, entries: () => events.flatMap(({ entries }) => entries) };
}

const live = (world, api, search = '') =>
  frames(world, (options) => api.activity.events({ sources: ['key', 'row', 'command'], search }, options));

test('key events come once the missing flags are added, with their exact bytes', async ({
  world,
  api,
  openInBackend,
}) => {
  await openInBackend();
  await world.redis.config('SET', 'notify-keyspace-events', 'Eg');
  await api.sync.addNotificationFlags({ flags: await api.activity.missingFlags() });
  expect(await api.activity.missingFlags()).toBe('');
  const { entries } = await live(world, api);
  await world.redis.hset(Buffer.from('u:\xff', 'latin1'), 'a', 1);
  await expect.poll(entries).toMatchObject([{ source: 'key', key: 'u:\xff', event: 'hset' }]);
});

test('in a flood every event is listed or counted, frames stay small, and a filter finds the one', async ({
  world,
  api,
  openInBackend,
}) => {
  await openInBackend();
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  const [all, filtered] = [await live(world, api), await live(world, api, 'NEEDLE[ set')];
  await world.redis.eval("for n = 1, 15000 do redis.call('SET', n == 7 and 'needle[1]' or 'hay', n) end", 0);
  await expect
    .poll(() => all.events.reduce((sum, { entries, omitted }) => sum + entries.length + omitted, 0))
    .toBe(15_000);
  expect(Math.max(...all.events.map(({ entries }) => entries.length))).toBeLessThanOrEqual(250);
  await expect.poll(filtered.entries).toMatchObject([{ key: 'needle[1]' }]);
});

test('a row change comes once, before and after, also for a mapping added meanwhile', async ({
  world,
  api,
  openInBackend,
}) => {
  await world.query(
    "CREATE TABLE products (id INT PRIMARY KEY, price DECIMAL(6,2)); INSERT INTO products VALUES (7, '9.90')",
  );
  const workspace = await openInBackend();
  const { events, entries } = await live(world, api);
  expect(events[0].silent.row).toMatch(/mapping/);
  await workspace.saveMapping('products', { table: 'products', key: 'product:{id}' });
  await workspace.saveMapping('copies', { table: 'products', key: 'copy:{id}' });
  await expect.poll(() => events.at(-1).rates.at(-1).row).toBe(0);
  await world.query('UPDATE products SET price = 12.5; DELETE FROM products; TRUNCATE products');
  const row = (price) => [
    ['id', '7'],
    ['price', price],
  ];
  await expect.poll(entries).toMatchObject([
    { source: 'row', table: 'products', kind: 'update', before: row('9.90'), after: row('12.50') },
    { kind: 'delete', before: row('12.50') },
  ]);
  await expect.poll(() => events.at(-1).gaps.at(-1)?.reason).toMatch(/truncate/i);
});

test('the tail holds no more than its size, and counts what it lost', () => {
  const tail = new Tail(10);
  for (let n = 0; n < 1000; n++) tail.add({ n });
  const { entries, omitted } = tail.read(0, 1000, () => true);
  expect([entries.length, entries[0].n, omitted]).toEqual([10, 990, 990]);
});

test('a restart is a gap in the list and in the chart', async ({ world, api, openInBackend }) => {
  await openInBackend();
  const { events } = await live(world, api);
  const keyGaps = () => events.at(-1).gaps.filter(({ source }) => source === 'key');
  await expect.poll(() => events.at(-1).rates.at(-1).key).toBe(0);
  await world.redisServer.kill();
  await expect.poll(() => keyGaps().map(({ to }) => to)).toEqual([undefined]);
  await expect.poll(() => events.at(-1).rates.at(-1).key).toBeNull();
  await world.redisServer.restart();
  await expect.poll(keyGaps).toMatchObject([{ to: expect.any(Number) }]);
});

test('messages arrive by channel and by pattern, and a cut is shown and mended', async ({
  world,
  api,
  openInBackend,
}) => {
  await openInBackend();
  const subscribe = (channel, kind) => frames(world, (options) => api.activity.subscribe({ channel, kind }, options));
  const [one, many] = [await subscribe('news.*', 'channel'), await subscribe('news.*', 'pattern')];
  expect(await api.activity.channels()).toEqual(['news.*']);
  expect(await api.activity.publish({ channel: 'news.값', text: '값'.repeat(2000), shard: false })).toBe(1);
  await expect.poll(many.entries).toMatchObject([{ channel: 'news.값', text: '값'.repeat(1333), bytes: 6000 }]);
  await many.stop();
  await expect.poll(() => world.redis.pubsub('NUMPAT')).toBe(0);

  await world.redis.client('KILL', 'TYPE', 'pubsub');
  await expect.poll(() => one.events.at(-1).gaps).toMatchObject([{ to: expect.any(Number) }]);
  await world.redis.publish('news.*', 'back');
  await expect.poll(one.entries).toMatchObject([{ text: 'back' }]);
});

test('the slow log lists commands without their passwords', async ({ world, api, openInBackend }) => {
  await openInBackend();
  await world.redis.config('SET', 'slowlog-log-slower-than', 0);
  await world.redis.set('dsn', 'mysql://app:hunter2@localhost/shop');
  const { commands, thresholdMs } = await api.activity.slowLog();
  expect(thresholdMs).toBe(0);
  expect(commands.map(({ command }) => command)).toContain('set dsn (hidden)');
});

test('each panel names the right that it lacks', async ({ world, api, openInBackend }) => {
  await openInBackend({}, { redis: await urlOfUser(world, '-@dangerous', 'resetchannels') });
  await expect(api.activity.slowLog()).rejects.toThrow(/does not let this user run SLOWLOG/);
  expect(await api.activity.missingFlags()).toBeUndefined();
  expect((await live(world, api)).events[0].silent.key).toMatch(/needs \+psubscribe and the channels/);
  const { events } = await frames(world, (options) =>
    api.activity.subscribe({ channel: 'news', kind: 'channel' }, options),
  );
  expect(events[0].failure).toMatchObject({ code: 'denied' });
});

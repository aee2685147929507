import { writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { encode } from '@msgpack/msgpack';
import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { loadSpringShop } from '../../testing/spring-shop.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { searchMappings } from './search.ts';

const range = (count) => Array.from({ length: count }, (_, at) => at + 1);
const word = (n) => [...String(n * 7919)].map((digit) => 'ghjklmnpqr'[digit]).join('');
const each = (count, write) => Promise.all(range(count).map(write));
const byKey = (a, b) => a.key.localeCompare(b.key);

async function table(world, name, columns, count, row) {
  await world.query(`CREATE TABLE ${name} (${columns}); INSERT INTO ${name} VALUES ?`, [range(count).map(row)]);
}

const proposalsOf = async (world) => (await searchMappings(await storesOf(world))).proposals;

async function expectSuggested(world, mappings) {
  const proposals = await proposalsOf(world);
  expect(proposals.map(({ settings }) => settings).sort(byKey)).toEqual(mappings.sort(byKey));
  for (const { evidence } of proposals) {
    expect(evidence.withRow).toBe(evidence.sampled);
    expect(evidence.fields.filter(({ equal }) => equal < evidence.withRow)).toEqual([]);
  }
}

const product = (id) => ({ id, name: word(id), price: `${id * 3}.50`, stock: (id * 37) % 101 });
const products = (world, count = 40) =>
  table(world, 'products', 'id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(8,2), stock INT', count, (id) =>
    Object.values(product(id)),
  );

test('the evidence names fields as Redis does, even where every sample is equal', async ({ world }) => {
  await table(world, 'people', 'id INT PRIMARY KEY, full_name VARCHAR(20)', 40, (id) => [id, word(id)]);
  await each(40, (id) => world.redis.hset(`people:${id}`, 'fullName', word(id)));
  const [{ evidence }] = await proposalsOf(world);
  expect(evidence.fields).toMatchObject([{ field: 'fullName', column: 'full_name', equal: 40 }]);
});

test('what Spring and Redisson wrote is recognised, and their indexes and locks are not', async ({ world }) => {
  await loadSpringShop(world);
  await world.redis.copy('customer:1', 'customer:1:phantom');
  await expectSuggested(world, [
    { table: 'offers', key: 'offers::{id}', layout: 'json', ignore: ['cost'], timezone: 'Asia/Seoul' },
    { table: 'orders', key: 'orders::{id}', layout: 'json' },
    { table: 'customers', key: 'customer:{id}', ignore: ['nickname'] },
    { table: 'customers', key: 'nickname:{id}', layout: 'string', value: 'nickname', encoding: { key: 'java' } },
    {
      table: 'inventory',
      key: 'stock',
      layout: 'hash-field',
      member: '{sku}',
      value: 'quantity',
      encoding: { field: 'kryo', value: 'kryo' },
    },
  ]);
});

test('ids are found in the format that their keys spell them in', async ({ world }) => {
  const uuid = (id) => `${(id * 104_729_113).toString(16).padStart(8, '0')}-93c4-11f0-8a35-5f1c2e7d9a40`;
  const digits = (id) => uuid(id).replaceAll('-', '');
  const swapped = (id) => Buffer.from(digits(id).replace(/(.{8})(.{4})(.{4})/, '$3$2$1'), 'hex');
  const formats = {
    swapped: ['BINARY(16)', swapped, uuid],
    uuid: ['CHAR(32)', digits, uuid],
    hex: ['CHAR(36)', uuid, digits],
    zerofill: ['INT(6) ZEROFILL', (id) => id, (id) => `${id}`.padStart(6, '0')],
    utf8: ['VARCHAR(20) CHARSET latin1', (id) => Buffer.from(`역${word(id)}`), (id) => `역${word(id)}`],
  };
  for (const [format, [type, cellOf, spelled]] of Object.entries(formats)) {
    const name = (id) => `${format} ${word(id)}`;
    await table(world, `in_${format}`, `id ${type} PRIMARY KEY, name VARCHAR(20)`, 20, (id) => [cellOf(id), name(id)]);
    await each(20, (id) => world.redis.hset(`${format}:${spelled(id)}`, 'name', name(id)));
  }
  await expectSuggested(
    world,
    Object.keys(formats).map((format) => ({ table: `in_${format}`, key: `${format}:{id:${format}}` })),
  );
});

test('every layout is found, on a cluster too', async ({ world }) => {
  await useCluster(world);
  await products(world);
  await each(40, async (id) => {
    const { name, price, stock } = product(id);
    await world.redis.hset(`products:id:${id}`, product(id));
    await world.redis.set(`${id}`, JSON.stringify({ id: `${id}`, name, price, stock: `${stock}` }));
    await world.redis.set(`:1:label_${id}`, name);
    await world.redis.hset('catalogue', id, JSON.stringify(product(id)));
    await world.redis.hset('prices', id, price);
    await world.redis.zadd('left', stock, `p${id}`);
    await world.redis.set(`v2:{${id}}:packed`, gzipSync(encode(product(id))));
  });
  await expectSuggested(
    world,
    [
      { key: 'products:id:{id}' },
      { key: '{id}', layout: 'json' },
      { key: ':1:label_{id}', layout: 'string', value: 'name' },
      { key: 'catalogue', layout: 'hash-field', member: '{id}' },
      { key: 'prices', layout: 'hash-field', member: '{id}', value: 'price' },
      { key: 'left', layout: 'zset-member', member: 'p{id}', value: 'stock' },
      { key: 'v2:{{{id}}}:packed', layout: 'json', encoding: { value: 'gzip+msgpack' } },
    ].map((settings) => ({ table: 'products', ...settings })),
  );
});

test('text, binary, date and composite ids are found', async ({ world }) => {
  const uuid = (n) => `f81d4fae-7dec-11d0-a765-${String(n).padStart(12, 'a')}`;
  const visit = (n) => [['eu', 'us', 'asia'][n % 3], `202601${String(n).padStart(2, '0')}`, n * 113];
  await table(world, 'users', 'id INT PRIMARY KEY, login VARCHAR(20) UNIQUE, city TEXT', 30, (n) => [
    n,
    word(n),
    word(n + 50),
  ]);
  await table(world, 'devices', 'id BINARY(16) PRIMARY KEY, model TEXT', 30, (n) => [
    Buffer.from(uuid(n).replaceAll('-', ''), 'hex'),
    word(n + 100),
  ]);
  await table(world, 'visits', 'day DATE, site VARCHAR(9), total INT, PRIMARY KEY (day, site)', 30, (n) => [
    visit(n)[1],
    visit(n)[0],
    visit(n)[2],
  ]);
  await table(world, 'items', 'product_id INT, user_id INT, amount INT, PRIMARY KEY (product_id, user_id)', 30, (n) => [
    n + 100,
    n % 4,
    n * 11,
  ]);
  await table(world, 'parts', 'sku VARCHAR(9) PRIMARY KEY, title TEXT', 30, (n) => [`AB-${n}`, word(n + 200)]);
  await each(30, async (n) => {
    await world.redis.hset(`user:${word(n)}`, { id: n, city: word(n + 50) });
    await world.redis.hset(`device/${uuid(n)}`, { model: word(n + 100) });
    await world.redis.hset(`v:${visit(n)[0]}:${visit(n)[1]}`, { total: visit(n)[2] });
    await world.redis.hset(`cart:${n % 4}`, n + 100, n * 11);
    await world.redis.set(`AB-${n}`, JSON.stringify({ title: word(n + 200) }));
  });
  await expectSuggested(world, [
    { table: 'users', key: 'user:{login}' },
    { table: 'devices', key: 'device/{id}' },
    { table: 'visits', key: 'v:{site}:{day:yyyyMMdd}' },
    { table: 'items', key: 'cart:{user_id}', layout: 'hash-field', member: '{product_id}', value: 'amount' },
    { table: 'parts', key: '{sku}', layout: 'json', idPattern: 'AB-[0-9]+' },
  ]);
});

test('renamed and nested fields, the text for NULL, JSON values and a zone with summer time are found', async ({
  world,
}) => {
  const month = (n) => (n % 2 ? '01' : '07');
  const note = (n) => (n % 4 ? word(n + 9) : null);
  await table(world, 'people', 'id INT PRIMARY KEY, full_name TEXT, city TEXT, seen DATETIME, note TEXT', 40, (n) => [
    n,
    word(n),
    word(n + 50),
    `2026-${month(n)}-10 12:${n}:00`,
    note(n),
  ]);
  await each(40, async (n) => {
    const at = Date.UTC(2026, Number(month(n)) - 1, 10, n % 2 ? 17 : 16, n);
    await world.redis.set(`a:${n}`, JSON.stringify({ n: word(n), address: { city: word(n + 50) }, at, extra: 1 }));
    await world.redis.hset(`b:${n}`, { fullName: word(n), note: note(n) ?? 'null' });
    await world.redis.hset(`c:${n}`, { fullName: JSON.stringify(word(n)), id: n });
  });
  await expectSuggested(world, [
    {
      table: 'people',
      key: 'a:{id}',
      layout: 'json',
      fields: { n: 'full_name', 'address.city': 'city', at: 'seen' },
      timezone: 'America/New_York',
    },
    { table: 'people', key: 'b:{id}', ignore: ['city', 'seen'], nullAs: 'null' },
    { table: 'people', key: 'c:{id}', ignore: ['city', 'seen', 'note'], encoding: { value: 'json' } },
  ]);
});

test("a model's attributes count, and not the framework's members of the same names", async ({ world }) => {
  await products(world);
  await each(40, (id) => world.redis.set(`model:${id}`, JSON.stringify({ name: 'Product', attributes: product(id) })));
  const fields = Object.fromEntries(['name', 'price', 'stock'].map((name) => [`attributes.${name}`, name]));
  await expectSuggested(world, [
    { table: 'products', key: 'model:{id}', layout: 'json', fields: { 'attributes.id': 'id', ...fields } },
  ]);
});

test('keys whose ids have rows, but whose values mirror none, get no mapping', async ({ world }) => {
  await products(world, 100);
  await table(
    world,
    'flags',
    'id INT PRIMARY KEY, active INT, mostly INT, coin INT, copy INT, state TEXT',
    100,
    (n) => [n, 1, Number(n % 20 > 0), n % 2, n, 'active'],
  );
  await each(100, async (n) => {
    await world.redis.mset(
      `lock:${n}`,
      1,
      `flag:lock:${n}`,
      1,
      `owner:${n}`,
      n,
      `state:of:job:${n}:x`,
      word(n + 7),
      `seen:${n}`,
      Number(n % 3 > 0),
    );
    await world.redis.set(`session:${word(n)}`, JSON.stringify({ id: n }));
    await world.redis.hset(`product:${n}`, { id: n, name: word(n + 1), price: 1, stock: 1 });
    await world.redis.zadd('due', 1767225600 + n, n);
    await world.redis.rpush(`queue:${n}`, word(n));
    await world.redis.hset(`keyrow:copy:${n}`, product(n));
  });
  expect(await proposalsOf(world)).toEqual([]);
});

test('a sorted set by time is a mapping, unless it is an index of changes', async ({ world }) => {
  await table(world, 'posts', 'id INT PRIMARY KEY, created TIMESTAMP', 30, (n) => [n, '2026-01-01']);
  await world.query('UPDATE posts SET created = FROM_UNIXTIME(1767225600 + id * 77)');
  for (const key of ['posts:latest', 'posts:updated'])
    await each(30, (n) => world.redis.zadd(key, 1767225600 + n * 77, n));
  await expectSuggested(world, [
    { table: 'posts', key: 'posts:latest', layout: 'zset-member', member: '{id}', value: 'created' },
  ]);
});

test('values pick the table among many of one shape, and a field that never agrees is left uncompared', async ({
  world,
}) => {
  for (const at of range(30))
    await table(world, `t${at}`, 'id INT PRIMARY KEY, name TEXT, city TEXT, price INT', 50, (n) => [
      n,
      word(n * at),
      word(n + at),
      n + 1000 * at,
    ]);
  await each(53, (n) =>
    world.redis.hset(`x:${n}`, { name: n === 1 ? 'old' : word(n * 27), city: word(n + 27), price: 0 }),
  );
  const [{ settings, evidence }, ...others] = await proposalsOf(world);
  expect([settings, others]).toEqual([{ table: 't27', key: 'x:{id}', fields: { name: 'name', city: 'city' } }, []]);
  expect(evidence).toMatchObject({
    sampled: 53,
    withRow: 50,
    fields: [
      { column: 'name', equal: 49, agrees: true },
      { column: 'city', equal: 50, agrees: true },
    ],
  });
});

test('an accepted suggestion is not made again, whatever its mapping is called', async ({
  world,
  api,
  openInBackend,
}) => {
  await loadSpringShop(world);
  await openInBackend({ mine: { table: 'orders', key: 'orders::{ID}', layout: 'json' } });
  const names = async () => (await api.suggest.list({})).suggestions.map(({ name }) => name).sort();
  expect(await names()).toEqual(['customers', 'customers-nickname', 'inventory', 'offers']);
  const { name, settings } = (await api.suggest.list({})).suggestions.find((each) => each.name === 'inventory');
  await api.mappings.save({ name, settings });
  expect(await names()).toEqual(['customers', 'customers-nickname', 'offers']);
});

test('keyrow suggest prints a workspace that works for an account that can only read, without its password', async ({
  world,
}) => {
  await loadSpringShop(world);
  await world.query('UPDATE orders SET total = 1 WHERE id = 4');
  await world.redis.acl('SETUSER', 'reader', 'on', '>p@ss/word', '~*', '+@read', '+@connection', '-@dangerous');
  const url = world.redisUrl.replace('//', '//reader:p%40ss%2Fword@');
  const { status, stdout, stderr } = await world.keyrow(['suggest', '--redis', url, '--sql', world.sqlUrl]);
  expect([status, stderr]).toEqual([0, expect.stringContaining('set REDIS_PASSWORD')]);
  expect(stdout).toContain('# 30 of 30 sampled keys have a row; 4 of 4 fields agree\n  orders:');
  expect(stdout + stderr).not.toMatch(/p(@|%40)ss|^ +truth:/m);

  await writeFile(world.configPath, stdout);
  const { lines } = await world.keyrow(['diff', '--json', '--settle', '10ms'], { REDIS_PASSWORD: 'p@ss/word' });
  expect(lines.filter(({ type }) => type === 'finding')).toMatchObject([
    { key: 'orders::4', fields: [{ column: 'total' }] },
  ]);
  expect(
    lines
      .filter(({ type }) => type === 'summary')
      .map(({ equal }) => equal)
      .sort(),
  ).toEqual([29, 30, 30, 30, 31]);
});

test.for(['inv:{site}:{sku}', 'inv:{site}-{sku}', 'inv_{site}_{sku}'])(
  'a few strings at %s are found by their values alone, in the one table that has them',
  async (key, { world }) => {
    const level = (n) => [['eu', 'us', 'kr'][n % 3], Math.ceil(n / 3), (n * 37) % 101];
    const columns = 'site VARCHAR(9), sku INT, units INT, PRIMARY KEY (site, sku)';
    await table(world, 'decoys', columns, 24, (n) => level(n).with(2, n % 5));
    await table(world, 'levels', columns, 24, level);
    await each(24, (n) => {
      const [site, sku, units] = level(n);
      return world.redis.set(key.replace('{site}', site).replace('{sku}', sku), units);
    });
    await expectSuggested(world, [{ table: 'levels', key, layout: 'string', value: 'units' }]);
  },
);

test('a list behind a link table is found as the whole value of its owner', async ({ world }) => {
  await products(world);
  await table(world, 'shoppers', 'id INT PRIMARY KEY, nick TEXT', 20, (n) => [n, word(n + 70)]);
  await table(world, 'wishes', 'shopper_id INT, product_id INT', 60, (n) => [(n % 20) + 1, ((n * 7) % 37) + 1]);
  await each(20, async (id) => {
    const wished = await world.query(
      'SELECT p.* FROM products p JOIN wishes ON product_id = p.id WHERE shopper_id = ?',
      [id],
    );
    await world.redis.set(`shopper:${id}:wishlist`, JSON.stringify(wished));
  });
  const through = { table: 'wishes', join: { id: 'shopper_id' } };
  const related = { '.': { table: 'products', through, join: { product_id: 'id' }, many: true } };
  await expectSuggested(world, [{ table: 'shoppers', key: 'shopper:{id}:wishlist', layout: 'json', related }]);
});

test('sessions and queues that hold copies of rows get no mapping, nor do numbers that only look like counts', async ({
  world,
}) => {
  await products(world);
  await table(world, 'reviews', 'id INT PRIMARY KEY, product_id INT', 90, (n) => [n, (n * n) % 40]);
  await each(40, async (n) => {
    await world.redis.set(`session:${crypto.randomUUID()}`, JSON.stringify(product(n)));
    await world.redis.rpush('queue:mail', JSON.stringify(product(n)));
    await world.redis.set(`product:${n}:view_count`, (n * 13) % 4);
    await world.redis.sadd(`product:${n}:viewers`, ((n * 11) % 90) + 1, ((n * 17) % 90) + 1);
  });
  await world.redis.set('wp:options:notoptions', 'a:1:{s:4:"name";b:1;}');
  expect(await proposalsOf(world)).toEqual([]);
});

import { expect } from 'vitest';
import { addCatalogue, CATALOGUE } from '../../testing/catalogue.ts';
import { addOrders, cacheOrders, ORDERS } from '../../testing/orders.ts';
import { test } from '../../testing/test.ts';

const last = async (stream) => (await Array.fromAsync(await stream)).at(-1);
const rowOf = (table, id) => ({ table, row: typeof id === 'object' ? Object.entries(id) : [['id', String(id)]] });

const statesOf = async (api, table) => (await last(api.tables.page({ table, filters: [], settleMs: 0 }))).cache.states;

async function holdersOf(api, table, id) {
  const { listed, gaps } = await last(api.tables.holders({ ...rowOf(table, id), settleMs: 0 }));
  expect(gaps).toEqual([]);
  return listed.map(({ label, role, status }) => `${label} ${role} ${status}`).sort();
}

async function apply(api, planning) {
  const { id } = await last(planning);
  const { rows } = await api.plans.problems({ plan: id, page: { offset: 0, limit: 20 } });
  const { outcome } = await last(api.plans.apply({ plan: id, force: false }));
  return { ...outcome, left: Object.fromEntries(rows.map(({ key, reason }) => [key, String(reason)])) };
}

test('a row is stale only where its own copy differs, at any depth of a record', async ({
  world,
  api,
  openInBackend,
}) => {
  await addOrders(world, 4);
  await cacheOrders(world);
  await world.redis.del('order:4');
  await world.query(`UPDATE order_lines SET quantity = 9 WHERE id = 11; UPDATE order_lines SET order_id = 4 WHERE id = 21;
    UPDATE countries SET name = 'Elsewhere' WHERE code = 'C3'`);
  await openInBackend({ orders: ORDERS });

  const [cached, stale] = ['cached', 'stale'];
  expect(await statesOf(api, 'orders')).toEqual([stale, stale, stale, null]);
  expect(await statesOf(api, 'order_lines')).toEqual([stale, cached, stale, cached, cached, cached, null, null]);
  expect(await statesOf(api, 'countries')).toEqual([cached, cached, stale, null]);
  expect(await statesOf(api, 'customers')).toEqual([cached, cached, cached, null]);
  expect(await holdersOf(api, 'tags', 1)).toEqual([1, 2, 3].map((id) => `order:${id} embedded equal`));
  expect(await holdersOf(api, 'order_tags', { order_id: '2', tag_id: '1' })).toEqual(['order:2 embedded equal']);

  await world.query("UPDATE tags SET label = 'present' WHERE id = 1");
  expect(await statesOf(api, 'tags')).toEqual([stale, cached]);
});

test('a row’s keys are found in every mapping, also those that it has left', async ({ world, api, openInBackend }) => {
  await addCatalogue(world);
  await openInBackend(CATALOGUE);
  expect(await holdersOf(api, 'products', 1)).toEqual([
    'category:1:count count equal',
    'category:1:products list equal',
    'product:1 record equal',
    'search:lamp list equal',
    'sku:S1 lookup equal',
  ]);

  await world.query("UPDATE products SET category_id = 2, sku = 'N1' WHERE id = 1");
  expect(await holdersOf(api, 'products', 1)).toEqual([
    'category:1:products list different',
    'category:2:products list different',
    'product:1 record different',
    'search:lamp list equal',
    'sku:S1 lookup onlyRedis',
  ]);
  expect(await holdersOf(api, 'categories', 1)).toEqual([
    'category:1 record equal',
    'product:1 embedded different',
    'product:2 embedded equal',
  ]);
  expect(await api.tables.linkOf({ mapping: 'products', ref: { key: 'product:2' } })).toMatchObject(
    rowOf('products', 2),
  );
  expect(await api.tables.linkOf({ mapping: 'shelves', ref: { key: 'category:2:products' } })).toEqual({
    table: 'products',
    filters: [{ column: 'category_id', test: '=', text: '2', cell: '2' }],
  });
});

test('one plan evicts a row’s keys and no others, and undo brings them back with their TTL', async ({
  world,
  api,
  openInBackend,
}) => {
  await addCatalogue(world);
  await openInBackend(CATALOGUE);
  const keys = async () => (await world.redis.keys('*')).sort();
  const [before, product] = [await keys(), await world.redis.get('product:1')];

  const { run } = await apply(api, api.tables.evict(rowOf('products', 1)));
  const evicted = ['category:1:count', 'category:1:products', 'product:1', 'search:lamp', 'sku:S1'];
  expect(await keys()).toEqual(before.filter((key) => !evicted.includes(key)));

  await apply(api, api.history.undo({ run }));
  expect([await keys(), await world.redis.get('product:1')]).toEqual([before, product]);
  expect(await world.redis.ttl('product:1')).toBeGreaterThan(3000);
});

test('an eviction leaves what is no mere copy, and what was written since its preview', async ({
  world,
  api,
  openInBackend,
}) => {
  await world.query("CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(9)); INSERT INTO users VALUES (1, 'Ann')");
  const own = {
    truth: { truth: 'redis' },
    full: { coverage: 'full' },
    unsure: { truth: undefined },
    extra: {},
    odd: {},
    copy: {},
  };
  for (const name of Object.keys(own)) await world.redis.hset(`${name}:1`, 'name', 'Ann');
  await world.redis.hset('extra:1', 'visits', 7);
  await world.redis.set('odd:1', 'text');
  const mappings = Object.entries(own).map(([name, more]) => [
    name,
    { table: 'users', key: `${name}:{id}`, truth: 'sql', ...more },
  ]);
  await openInBackend(Object.fromEntries(mappings));

  const planned = await Array.fromAsync(await api.tables.evict(rowOf('users', 1)));
  expect(planned.at(-1).summary.counts).toEqual({ evict: 1 });
  await world.redis.hset('copy:1', 'name', 'Anne');
  expect((await apply(api, planned)).left).toEqual({
    'truth:1': expect.stringContaining('Redis is the truth'),
    'full:1': expect.stringContaining('full coverage'),
    'unsure:1': expect.stringContaining('truth'),
    'extra:1': expect.stringContaining('visits'),
    'odd:1': expect.stringContaining('not a hash'),
  });
  expect(await world.redis.dbsize()).toBe(6);
});

test('a mapping that cannot be searched is named, so that no row passes for uncached', async ({
  world,
  api,
  openInBackend,
}) => {
  await addCatalogue(world);
  await world.query('CREATE VIEW listed AS SELECT id, name FROM products');
  await openInBackend({
    listed: { table: 'listed', key: 'listed:{id}' },
    broken: { table: 'products', key: 'broken:{nothing}' },
  });
  const gapsOf = async (table) => (await last(api.tables.holders(rowOf(table, 1)))).gaps.map(String);
  expect(await gapsOf('products')).toEqual([
    expect.stringMatching(/^listed reads a view/),
    expect.stringMatching(/^broken was not searched/),
  ]);
  expect(await gapsOf('categories')).toEqual([]);
});

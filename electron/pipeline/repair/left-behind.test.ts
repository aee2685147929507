import { expect } from 'vitest';
import { addProducts, applied, copying, PRODUCTS, reconciling, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

test.for([
  ['json', {}, (redis, text) => redis.set('product:1', text)],
  ['hash-field', { key: 'products', member: '{id}' }, (redis, text) => redis.hset('products', 1, text)],
])(
  'a document in a partial cache is evicted, never patched: %s',
  async ([layout, settings, cache], { world, open }) => {
    await addProducts(world, 1, { cached: false });
    await cache(world.redis, JSON.stringify({ name: 'lamp 1', price: 5, stock: 5, label: 'only $5' }));
    await applied(reconciling(await open({ products: { ...PRODUCTS, layout, ...settings } })));
    expect(await world.redis.keys('product*')).toEqual([]);
  },
);

async function addMovedItem(world) {
  await world.query(`CREATE TABLE shelves (id INT PRIMARY KEY, name VARCHAR(9)); INSERT INTO shelves VALUES (1, 'old'), (2, 'new');
    CREATE TABLE items (id INT PRIMARY KEY, shelf_id INT); INSERT INTO items VALUES (1, 2)`);
  await world.redis.hset('item:1', { 'shelf.id': 1, 'shelf.name': 'old', views: 7 });
}
const ITEMS = { table: 'items', key: 'item:{id}', truth: 'sql', fields: { 'shelf.id': 'shelf_id' } };

test('a rewrite that would leave a related value behind is refused', async ({ world, open }) => {
  await addMovedItem(world);
  const { reasons } = await applied(reconciling(await open({ items: ITEMS })));
  expect(reasons['item:1']).toMatch(/would leave shelf.name behind/);
  expect(await world.redis.hget('item:1', 'shelf.id')).toBe('1');
});

test('a rewrite takes a mapped related value along, and keeps the fields of its own', async ({ world, open }) => {
  await addMovedItem(world);
  const related = { shelf: { table: 'shelves', join: { shelf_id: 'id' } } };
  await applied(
    reconciling(await open({ items: { ...ITEMS, related, fields: { ...ITEMS.fields, 'shelf.name': 'shelf.name' } } })),
  );
  expect(await world.redis.hgetall('item:1')).toEqual({ 'shelf.id': '2', 'shelf.name': 'new', views: '7' });
});

async function addSpringProducts(world) {
  await addProducts(world, 2);
  for (const id of [1, 2]) {
    const index = `product:name:lamp ${id}`;
    await world.redis
      .multi()
      .hset(`product:${id}`, '_class', 'shop.Product')
      .sadd('product', id)
      .sadd(index, id)
      .sadd(`product:${id}:idx`, index)
      .exec();
  }
}
const everySet = async ({ redis }) => {
  const keys = (await redis.scan(0, 'COUNT', 1000, 'TYPE', 'set'))[1].sort();
  return Promise.all(keys.map(async (key) => `${key} = ${(await redis.smembers(key)).sort()}`));
};

test("evicting a Spring hash takes it out of Spring's sets, and undo puts it back", async ({ world, open }) => {
  await addSpringProducts(world);
  const before = await everySet(world);
  await world.query("UPDATE products SET name = 'Renamed' WHERE id = 2");
  const workspace = await open({ products: PRODUCTS });
  const { run } = await applied(reconciling(workspace));
  expect(await everySet(world)).toEqual([
    'product = 1',
    'product:1:idx = product:name:lamp 1',
    'product:name:lamp 1 = 1',
  ]);
  await applied(undoing(workspace, run));
  expect(await everySet(world)).toEqual(before);
});

test('a Spring hash is rewritten only where its index sets stay true', async ({ world, open }) => {
  await addSpringProducts(world);
  await world.query(
    "UPDATE products SET stock = 6; UPDATE products SET name = 'Renamed' WHERE id = 2; INSERT INTO products VALUES (3, 'new', 1, 1)",
  );
  const { reasons } = await applied(copying(await open({ products: PRODUCTS }), 'redis'));
  expect(Object.keys(reasons).sort()).toEqual(['product:2', 'product:3']);
  expect(reasons['product:2']).toMatch(/index sets may hold name/);
  expect(await world.redis.hget('product:1', 'stock')).toBe('6');
});

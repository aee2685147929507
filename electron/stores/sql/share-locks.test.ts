import { expect } from 'vitest';
import { addProducts, PRODUCTS } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { readCommitted, withShareLocks } from './share-locks.ts';

const ids = Array.from({ length: 100 }, (_, at) => [String(at + 101)]);

test.for([
  ['the primary key', 'id'],
  ['another unique key', 'stock'],
])('a run of ids in %s locks its own rows and no neighbour', async ([, column], { world, open }) => {
  await addProducts(world, 3000, { cached: false });
  await world.query('UPDATE products SET stock = id; ALTER TABLE products ADD UNIQUE (stock); ANALYZE TABLE products');
  const { table } = await bindMapping(
    await open({ products: { ...PRODUCTS, key: `product:{${column}}` } }),
    'products',
  );
  const application = await world.connectSql();
  const lock = (id) => application.query(`SELECT * FROM products WHERE ${column} = ${id} FOR UPDATE NOWAIT`);
  const freeIds = [];
  await withShareLocks(table, ids, async () => {
    for (const id of [100, 101, 200, 201]) await lock(id).then(() => freeIds.push(id), String);
  });
  expect(freeIds).toEqual([100, 201]);

  await application.query('BEGIN');
  await Promise.all([100, 150, 201].map(lock));
  const read = [];
  const busy = await withShareLocks(table, ids, (rows) => void read.push(...rows));
  expect([busy, read.length]).toEqual([[49], 99]);
  expect(await readCommitted(table, ids)).toEqual(read.toSpliced(49, 0, undefined));
  await lock(101);
});

import { expect } from 'vitest';
import { addOrders, cacheOrders, ORDERS } from '../../testing/orders.ts';
import { servicesOf } from '../../testing/services.ts';
import { test } from '../../testing/test.ts';

test('a change to any table is heard, and named with its cause', async ({ world, open }) => {
  await addOrders(world, 5);
  await cacheOrders(world);
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  const watches = servicesOf(await open({ orders: ORDERS })).watches;
  await watches.start('orders');
  await world.query(`UPDATE countries SET name = 'Elsewhere' WHERE code = 'C1'; DELETE FROM order_tags WHERE order_id = 4;
    UPDATE order_lines SET quantity = 9 WHERE id = 21; DELETE FROM order_lines WHERE id = 31`);
  const explain = (id) => watches.explain('orders', { key: `order:${id}` });
  await expect
    .poll(() => [1, 2, 3, 4].map((id) => explain(id).verdict?.cause))
    .toEqual(Array(4).fill('never-invalidated'));
  expect(explain(1).timeline).toMatchObject([
    { related: { table: 'countries', row: 'code=C1' }, changes: [{ column: 'name', after: 'Elsewhere' }] },
  ]);
  expect(explain(5).timeline).toEqual([]);
});

import { setTimeout as sleep } from 'node:timers/promises';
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

test('keyrow watch names the related row, and a race on it', async ({ world }) => {
  await addOrders(world, 2);
  await cacheOrders(world);
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await world.writeConfig({ orders: ORDERS });
  const old = await world.redis.mget('order:1', 'order:2');
  const watch = await world.startKeyrow(['watch']);
  await watch.printed(/live/);
  const steps = [
    () => world.query('UPDATE order_lines SET quantity = 9 WHERE id = 11'),
    () => world.redis.del('order:1', 'order:2'),
    () => world.redis.mset('order:1', old[0], 'order:2', old[1]),
    () => world.query("UPDATE customers SET name = 'Renamed' WHERE id = 2"),
  ];
  for (const step of steps) await step().then(() => sleep(100));
  // A stall of the machine may blur the order of events. The cause is then among the possible ones, and never another.
  const named = (key, cause) =>
    new RegExp(`${key} is different: (${cause}|unknown\\n(  .*\\n)*  Still possible: .*${cause})`);
  await watch.printed(named('order:1', 'old-value-written-back'));
  await watch.printed(named('order:2', 'evicted-before-commit'));
  const { stdout } = await watch.stop();
  expect(stdout).toContain('UPDATE order_lines (id=11) quantity 1 -> 9');
  expect(stdout).toMatch(/UPDATE customers \(id=2\) name .*Renamed/);
});

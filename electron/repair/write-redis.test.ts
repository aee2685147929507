import { expect } from 'vitest';
import { addProducts, copying, PRODUCTS } from '../testing/records.ts';
import { test } from '../testing/test.ts';
import { writeChanges } from './write-changes.ts';

test("an engine's late write is read again, and never replaced by the stale value before it", async ({
  world,
  open,
}) => {
  await addProducts(world, 1);
  await world.query('UPDATE products SET stock = 6');
  const workspace = await open({ products: { ...PRODUCTS, coverage: 'full' } });
  const { table, changes } = await copying(workspace, 'redis');
  await world.redis.client('PAUSE', 20_000, 'WRITE');
  const writing = writeChanges({ redis: workspace.redis, table }, [...changes.batches()].flat(), {
    essentialOnly: true,
  });
  await expect.poll(() => world.redis.info('clients')).toMatch(/blocked_clients:1/);
  await world.query('BEGIN; SELECT * FROM products FOR UPDATE');
  await world.redis.client('UNPAUSE');

  expect(await writing).toMatchObject([{ outcome: 'skipped', retry: true }]);
  expect(await world.redis.hget('product:1', 'stock')).toBe('6');
});

import { button } from './support/button.ts';
import { savedBy } from './support/download.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

const HOURLY = { feed: 'schedule', every: '1h' };

test('like a command without names, the window reports on, reconciles and runs every mapping', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 2);
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT)');
  await world.redis.pipeline().hset('product:1', 'price', 1).hset('cart:1', 'total', 10).exec();
  await openWorkspace({
    products: { ...products, sync: HOURLY },
    carts: { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: HOURLY },
  });
  await expect(button(page, 'Reconcile 1…')).toBeVisible();
  await button(page, 'Overview').click();
  await button(page, 'Compare all').click();
  await expect(page.getByText('1 record disagrees')).toHaveCount(2);
  expect(await savedBy(button(page, 'Export a report'))).toMatch(/product:1.*cart:1/s);

  await button(page, 'Reconcile 2 mappings…').click();
  for (const act of ['Evict 1 key', 'Insert 1 row']) {
    await button(page, act).click();
    await expect(page.getByText('1 change made')).toBeVisible();
    await button(page, 'Close').click();
  }
  expect(await world.redis.exists('product:1')).toBe(0);
  expect(await world.query('SELECT total FROM carts')).toEqual([{ total: 10 }]);

  await page.getByRole('navigation').getByRole('button', { name: /^Sync/ }).click();
  await button(page, 'Start all…').click();
  await button(page, 'Start 2 engines').click();
  const engines = page.getByRole('grid', { name: 'Engines' });
  await expect(engines.getByText('Live')).toHaveCount(2);
  await button(page, 'Stop all').click();
  await expect(engines.getByText('Stopped')).toHaveCount(2);

  await button(page, /^Workspace /).click();
  const schema = await savedBy(page.getByRole('menuitem', { name: /JSON Schema/ }));
  expect(schema).toBe((await world.keyrow(['schema'])).stdout);
});

import { urlOfUser } from '../electron/testing/redis-clients.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('Overview shows results, engines, charts and advice, and names a missing right', async ({
  page,
  world,
  openWorkspace,
}) => {
  const section = (name) => page.getByRole('region', { name, exact: true });
  await seedProducts(world, 5);
  await world.redis.hset('product:1', 'price', '1.00');
  await world.redis.set('lock:order:7', 'x');
  await openWorkspace({ products: { ...products, sync: { feed: 'schedule', every: '1h' } } });
  await button(page, 'Overview').click();

  await button(page, 'Compare all').click();
  await expect(section('Mappings').getByRole('row').last()).toContainText(/1 record disagrees.*Stopped/);
  await expect(section('Server')).toContainText(/Used [\d.]+ [KM]B/);
  await expect(section('Memory by prefix').getByRole('row', { name: /^product: 5 5 / })).toBeVisible();
  await expect(section('Key advice')).toContainText(
    /Locks that never expire.*lock:order:7.*Cache keys that never expire/,
  );
  await expectAccessible(page);

  await openWorkspace({}, { redis: await urlOfUser(world, '-@dangerous') });
  await button(page, 'Overview').click();
  await expect(section('Server')).toContainText('The charts need the INFO command');
  await expect(section('Memory by prefix')).toContainText('All 6 keys');
});

test('Overview offers the database that has the keys, shows which are checked, and maps the rest in one click', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.redis.select(3);
  await seedProducts(world, 30);
  await world.query('CREATE TABLE coupons (code VARCHAR(9) PRIMARY KEY, percent INT)');
  for (const id of [1, 2, 3, 4, 5]) await world.redis.set(`coupon:${id}`, '{"unknown":true}');
  for (const id of [1, 2]) await world.redis.set(`lock:order:${id}`, 'x');
  await openWorkspace({});
  await expect(page.getByText('Redis database 0 is empty, but database 3 has 37 keys.')).toBeVisible();
  await expect(page.getByText('This Redis database is empty, so nothing was compared.')).toBeVisible();
  await button(page, 'Use database 3').click();
  await expect(page.getByText('Redis database 0 is empty')).toBeHidden();

  const coverage = page.getByRole('region', { name: 'How much of Redis is checked' });
  const first = page.getByRole('region', { name: 'First comparison' });
  await expect(first).toContainText('Nothing that was checked is stale');
  await expect(first.getByRole('definition')).toHaveText(['37', '81% 30 keys', '0']);
  await expect(first).toContainText('7 keys have no mapping and were not compared: coupon:* and lock:order:*.');
  await expect(coverage.getByRole('row')).toHaveText([
    /Family/,
    /product:\*30.*suggested mapping products/,
    /coupon:\*5No table was found/,
    /lock:order:\*2.*named like locks/,
  ]);
  await expectAccessible(page);
  await button(coverage, 'Map… coupon:*').click();
  await expect(page.getByLabel('Key template')).toHaveValue('coupon:{code}');
  await button(page.getByRole('dialog'), 'Cancel').click();

  await button(coverage, 'Add mapping product:*').click();
  await expect(button(page, 'Equal 30')).toBeVisible();
  await button(page, 'Overview').click();
  await expect(coverage).toContainText('Mappings cover 30 of 37 keys');
});

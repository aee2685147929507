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

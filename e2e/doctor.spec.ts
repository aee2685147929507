import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/test.ts';

test('the window names a missing server setting, and sets it only when told to', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, items INT); INSERT INTO carts VALUES (1, 2)');
  await world.redis.hset('cart:1', 'items', 2);
  await openWorkspace({ carts: { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: { feed: 'keyspace' } } });
  await page.getByRole('button', { name: 'Check the set-up' }).click();
  const report = page.getByRole('dialog', { name: 'Check the set-up' });
  await expect(report.getByRole('listitem').filter({ hasText: 'Failed' })).toContainText('notify-keyspace-events');
  await expect(report.getByRole('listitem').filter({ hasText: 'Passed' })).toHaveCount(0);
  await report.getByText(/checks that passed/).click();
  await expect(report.getByRole('listitem').last()).toContainText('Passed');
  await expect(report).toHaveCSS('opacity', '1');
  await expectAccessible(page);

  await report.getByRole('button', { name: 'Set it now…' }).click();
  await expect(page.getByRole('button', { name: 'Add the flags' })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await report.getByRole('button', { name: 'Set it now…' }).click();
  expect(await world.redis.config('GET', 'notify-keyspace-events')).toEqual(['notify-keyspace-events', '']);
  await page.getByRole('button', { name: 'Add the flags' }).click();
  await expect(report.getByText('Every check passed.')).toBeVisible();
});

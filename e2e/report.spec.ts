import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { addProducts, PRODUCTS } from '../electron/testing/records.ts';
import { expect, test } from './support/test.ts';

test('the window and the command line write a report that loads nothing and keeps markup as text', async ({
  page,
  world,
  openWorkspace,
}) => {
  const markup = '</code><img src=x onerror=alert(1)>';
  await addProducts(world, 3);
  await world.redis.hset('product:2', { name: markup, stock: '' });
  await world.redis.set('product:3', 'text');
  await openWorkspace({ products: PRODUCTS });
  await page.getByRole('navigation').getByText('products').click();
  await expect(page.getByRole('button', { name: /^Reconcile 1/ })).toBeVisible();
  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: /report/ }).click(),
  ]);
  await download.saveAs(join(world.folder, 'window.html'));
  expect((await world.keyrow(['diff', '--report', 'command.html'])).status).toBe(1);

  for (const name of ['window.html', 'command.html']) {
    await page.goto(pathToFileURL(join(world.folder, name)).href);
    await expect(page.getByText('1 equal, 1 different, 1 unreadable')).toBeVisible();
    await expect(page.getByRole('row', { name: /product:2/ })).toContainText(markup);
    await expect(page.locator('img, script, link')).toHaveCount(0);
  }
});

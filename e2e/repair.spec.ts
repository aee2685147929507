import { readFile } from 'node:fs/promises';
import { button } from './support/button.ts';
import { finding, products, record, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('from the Start screen: connect, map a table, find a stale price, repair it and undo that', async ({
  page,
  world,
  launch,
}) => {
  await seedProducts(world);
  await world.redis.hset('product:7', 'price', '19.90');
  await world.redis.expire('product:7', 3600);
  const stale = await world.redis.hgetall('product:7');
  await launch();

  await page.getByRole('region', { name: 'Redis' }).getByLabel('URL').fill(world.redisUrl);
  await page.getByRole('region', { name: 'MySQL' }).getByLabel('URL').fill(world.sqlUrl);
  await page.keyboard.press('Tab');
  await button(page, 'Connect').click();

  await page.getByRole('navigation').getByRole('button', { name: 'Add a mapping' }).click();
  await page.getByLabel('Table', { exact: true }).first().fill('prod');
  await page.getByRole('option', { name: /products/ }).click();
  await expect(page.getByLabel('Key template')).toHaveValue('product:{id}');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Lamp');
  await page.getByRole('radio', { name: /Redis is a cache/ }).check();
  await button(page, 'Save and compare').click();

  await expect(finding(page, 'product:7')).toContainText(/Different.*price.*19\.90.*24\.90/);
  await expect(record(page).getByRole('row', { name: /^price/ })).toContainText('decimal(10,2)');
  await button(page, 'Repair…').click();
  await expect(page.getByRole('dialog')).toContainText(`127.0.0.1:${world.redisServer.port}`);
  expect(await world.redis.hgetall('product:7')).toEqual(stale);
  await button(page, 'Evict 1 key').click();
  await expect(page.getByText('1 change made')).toBeVisible();
  expect(await world.redis.exists('product:7')).toBe(0);
  expect(await world.redis.dbsize()).toBe(11);
  await button(page, 'Close').click();
  await expect(page.getByText('Redis and MySQL agree')).toBeVisible();

  await button(page, 'History').click();
  await expect(page.getByRole('region', { name: 'Before and after' })).toContainText('19.90');
  await button(page, 'Undo…').click();
  await button(page, 'Write 1 key').click();
  await expect(page.getByText('1 change made')).toBeVisible();
  expect(await world.redis.hgetall('product:7')).toEqual(stale);
  expect(await world.redis.ttl('product:7')).toBeGreaterThan(3000);
  await button(page, 'Close').click();
  await expect(page.getByRole('grid', { name: 'Runs' })).toContainText('Undone');
});

test('the truth is asked for first, and rows are deleted only on request', async ({ page, world, openWorkspace }) => {
  await seedProducts(world);
  await world.redis.hset('product:2', 'price', '19.90');
  await world.redis.del('product:5');
  await openWorkspace({ products: { ...products, truth: undefined, coverage: 'full' } });

  await button(page, 'Reconcile 2…').click();
  await expect(button(page, 'Save and continue')).toBeDisabled();
  await page.getByRole('radio', { name: /Redis is written first/ }).check();
  await button(page, 'Save and continue').click();
  await expect(button(page, 'Update 1 row')).toBeVisible();
  expect(await readFile(world.configPath, 'utf8')).toContain('truth: redis');

  await page.getByRole('checkbox', { name: /Also remove MySQL data/ }).check();
  await button(page, 'Update 1 row and delete 1 row').click();
  await expect(page.getByText('2 changes made')).toBeVisible();
  expect(await world.query('SELECT id, price FROM products WHERE id IN (2, 5)')).toEqual([{ id: 2, price: '19.90' }]);
});

test('a write to the truth needs force, and a record that changed after the preview is left alone', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  for (const id of [2, 3, 4]) await world.redis.hset(`product:${id}`, 'price', '19.90');
  await openWorkspace({ products });

  await finding(page, 'product:2').click({ modifiers: ['ControlOrMeta'] });
  await finding(page, 'product:3').click({ modifiers: ['ControlOrMeta'] });
  await page.getByRole('toolbar', { name: '2 selected' }).getByRole('button', { name: 'Copy' }).click();
  await page.getByRole('menuitem', { name: 'Copy Redis to MySQL…' }).click();
  await expect(button(page, 'Update 2 rows')).toBeDisabled();
  await page.getByRole('checkbox', { name: /I have checked this/ }).check();

  await world.query('UPDATE products SET price = 99 WHERE id = 3');
  await button(page, 'Update 2 rows').dblclick();
  await expect(page.getByText('1 change made · 1 skipped')).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Made 1' })).toBeVisible();
  await expect(page.getByRole('grid', { name: 'Changes' }).getByRole('row')).toHaveText([/Action/, /product:2/]);
  await page.getByRole('tab', { name: 'Left alone 1' }).click();
  await expect(page.getByRole('grid', { name: 'Left alone' })).toContainText('product:3');
  const prices = await world.query('SELECT price FROM products WHERE id IN (2, 3, 4) ORDER BY id');
  expect(prices).toEqual([{ price: '19.90' }, { price: '99.00' }, { price: '24.90' }]);
});

test('a preview in a read-only workspace cannot be applied', async ({ page, world, openWorkspace }) => {
  await seedProducts(world);
  await world.redis.hset('product:2', 'price', '19.90');
  await openWorkspace({ products }, { redis: { url: world.redisUrl, readOnly: true } });
  await expect(finding(page, 'product:2')).toBeVisible();
  await button(page, /^Reconcile/)
    .first()
    .click();
  await expect(page.getByRole('dialog')).toContainText('This connection is read-only');
  await expect(button(page, 'Evict 1 key')).toBeDisabled();
});

test('a reload during a repair asks first, and History shows how far the run came', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 400);
  await world.query('UPDATE products SET price = 1');
  await openWorkspace({ products }, { rateLimit: 100 });
  await button(page, /^Reconcile/)
    .first()
    .click();
  await button(page, 'Evict 400 keys').click({ timeout: 30_000 });
  await expect.poll(() => world.redis.dbsize()).toBeLessThan(400);
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await Promise.all([page.waitForEvent('load'), (await asked).accept()]);

  await page.getByRole('navigation').getByText('History', { exact: true }).click();
  await expect(page.getByRole('grid', { name: 'Runs' })).toContainText('Cut short');
  await expect(page.getByText(`cut short after ${400 - (await world.redis.dbsize())} of 400 changes`)).toBeVisible();
});

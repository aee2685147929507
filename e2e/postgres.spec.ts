import { button } from './support/button.ts';
import { finding, products, record, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test.use({ worldOptions: { dialect: 'postgres' } });

test('from two URLs to a repaired record on PostgreSQL', async ({ page, world, launch }) => {
  await seedProducts(world);
  await world.redis.hset('product:7', 'price', '19.90');
  await launch();

  await page.getByRole('region', { name: 'Redis' }).getByLabel('URL').fill(world.redisUrl);
  await page.getByRole('region', { name: 'MySQL' }).getByLabel('URL').fill(`${world.sqlUrl}?schema=public`);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('region', { name: 'PostgreSQL' }).getByLabel('Schema')).toHaveValue('public');
  await button(page, 'Connect').click();

  await page.getByRole('navigation').getByRole('button', { name: 'Add a mapping' }).click();
  await page.getByLabel('Table', { exact: true }).first().fill('prod');
  await page.getByRole('option', { name: /products/ }).click();
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Lamp');
  await page.getByRole('radio', { name: /Redis is a cache/ }).check();
  await button(page, 'Save and compare').click();

  await expect(finding(page, 'product:7')).toContainText(/Different.*price.*19\.90.*24\.90/);
  await expect(record(page).getByRole('row', { name: /^price/ })).toContainText('numeric(10,2)');
  await expect(page.locator('body')).not.toContainText('MySQL');
  await button(page, 'Repair…').click();
  await button(page, 'Evict 1 key').click();
  await expect(page.getByText('1 change made')).toBeVisible();
  expect(await world.redis.exists('product:7')).toBe(0);
  await button(page, 'Close').click();
  await expect(page.getByText('Redis and PostgreSQL agree')).toBeVisible();
});

test('Sync sets up the write-ahead log, and the engine evicts a changed row', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  await openWorkspace({ products });
  await button(page.getByRole('navigation'), 'Sync').click();
  await page
    .getByRole('button', { name: /^Set up/ })
    .first()
    .click();
  await expect(page.getByRole('radio', { name: /Write-ahead log/ })).toBeChecked();
  await expect(page.getByRole('radio', { name: /Binary log/ })).toHaveCount(0);
  await page.getByLabel('Lasting slot').press('Enter');
  await expect(page.getByRole('dialog')).toContainText('The servers have all that this engine needs');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Start/ })
    .click();
  await expect(page.getByText('Live').first()).toBeVisible();
  await world.query('UPDATE products SET price = 1 WHERE id = 3');
  await expect.poll(() => world.redis.exists('product:3')).toBe(0);
});

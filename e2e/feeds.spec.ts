import { expect, test } from './support/test.ts';

const PRODUCTS = { table: 'products', key: 'product:{id}', truth: 'sql', coverage: 'full' };

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const engine = (page) => page.getByRole('region', { name: 'products', exact: true });
const stockOf = (world, id) => expect.poll(() => world.redis.hget(`product:${id}`, 'stock'));

async function chooseFeed({ page, world, openWorkspace }, feed) {
  await world.query(`CREATE TABLE products (id INT PRIMARY KEY, stock INT,
      updated_at DATETIME NOT NULL DEFAULT NOW() ON UPDATE NOW());
    INSERT INTO products (id, stock) VALUES (1, 5), (2, 5)`);
  await openWorkspace({ products: PRODUCTS });
  await expect(page.getByText(/records? compared/)).toBeVisible();
  await page.getByRole('navigation').getByRole('button', { name: /^Sync/ }).click();
  await click(page, 'Set up an engine');
  await page.getByRole('radio', { name: feed }).check();
}

async function startAndLoad(page, world) {
  await expect(page.getByRole('dialog')).toContainText(/A full pass now would write 2/);
  expect(await world.redis.dbsize()).toBe(0);
  await click(page, 'Start engine');
  await expect(engine(page).getByRole('status').first()).toHaveText('Live');
  await stockOf(world, 2).toBe('5');
}

test('binlog: set up, preview, load, follow changes and stop', async ({ page, world, openWorkspace }) => {
  await chooseFeed({ page, world, openWorkspace }, /Binary log/);
  await click(page, 'Save and preview');
  await startAndLoad(page, world);

  await world.query('UPDATE products SET stock = 4 WHERE id = 1; DELETE FROM products WHERE id = 2');
  await stockOf(world, 1).toBe('4');
  await stockOf(world, 2).toBeNull();
  await expect(engine(page)).toContainText(/binlog\.\d+:\d+/);
  await click(page, 'Stop');
  await expect(engine(page).getByRole('status').first()).toHaveText('Stopped');
});

test('poll: preflight offers an index, changes arrive, and a full pass finds a delete', async ({
  page,
  world,
  openWorkspace,
}) => {
  await chooseFeed({ page, world, openWorkspace }, /Polling/);
  await page.getByRole('dialog').getByLabel('Column that grows').click();
  await page.getByRole('option', { name: 'updated_at' }).click();
  await page.getByLabel('Poll every').fill('100ms');
  await click(page, 'Save and preview');
  await expect(page.getByRole('dialog')).toContainText('ALTER TABLE `products` ADD INDEX (`updated_at`);');
  await startAndLoad(page, world);

  await world.query('UPDATE products SET stock = 4 WHERE id = 1; DELETE FROM products WHERE id = 2');
  await stockOf(world, 1).toBe('4');
  await click(page, 'Run now');
  await stockOf(world, 2).toBeNull();
});

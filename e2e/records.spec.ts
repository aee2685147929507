import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { addOrders, cacheOrders, ORDERS } from '../electron/testing/orders.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { command } from './support/palette.ts';
import { finding, record } from './support/products.ts';
import { expect, test } from './support/test.ts';

const saved = async (world) => parse(await readFile(world.configPath, 'utf8')).mappings;

test('two URLs lead to a stale order line, which is seen in its tree, evicted and brought back', async ({
  page,
  world,
  launch,
}) => {
  await addOrders(world, 30);
  await cacheOrders(world);
  await world.query('UPDATE order_lines SET quantity = 9 WHERE id = 72');
  const stale = await world.redis.get('order:7');
  await launch();
  await page.getByRole('region', { name: 'Redis' }).getByLabel('URL').fill(world.redisUrl);
  await page.getByRole('region', { name: 'MySQL' }).getByLabel('URL').fill(world.sqlUrl);
  await page.keyboard.press('Tab');
  await button(page, 'Connect').click();

  const staleKeys = page.getByRole('grid', { name: 'Stale keys' }).getByRole('row');
  await expect(staleKeys).toHaveText([/Key/, /Different.*order:7.*lines\.quantity.*2.*9/]);
  await expect(button(record(page), 'lines[id=72]')).toBeVisible();
  await expect(page.getByRole('definition')).toHaveText(['30', '100% 30 keys', '1']);
  await expectAccessible(page);
  // Neither a reload nor keeping the mappings compares again, which would find this too.
  await world.query('UPDATE order_lines SET quantity = 9 WHERE id = 82');
  await page.reload();
  await expect(staleKeys).toHaveText([/Key/, /order:7/]);

  await button(page.getByRole('navigation'), '1 suggested').click();
  const suggestion = page.getByRole('dialog').getByRole('listitem', { name: 'orders' });
  await expect(suggestion).toContainText(/lines order_lines a list of rows · id = order_id.*quantity/);
  await page.keyboard.press('Escape');
  await button(page, 'Keep this mapping').click();
  await expect(button(page, 'Equal 29')).toBeVisible();
  await world.query('UPDATE order_lines SET quantity = 2 WHERE id = 82');

  await expect(finding(page, 'order:7')).toContainText(/Different.*lines\.quantity.*2.*9/);
  await expect(button(record(page), 'lines[id=72]')).toBeVisible();
  await expect(record(page).getByRole('row', { name: /^quantity 2 different 9/ })).toBeInViewport();

  await button(page, 'Repair…').click();
  await expect(page.getByRole('radio', { name: /^Redis/ })).toBeDisabled();
  await page.getByRole('radio', { name: /^MySQL/ }).check();
  await button(page, 'Save and continue').click();
  await button(page, 'Evict 1 key').click();
  await expect(page.getByText('1 change made')).toBeVisible();
  expect([await world.redis.exists('order:7'), await world.redis.dbsize()]).toEqual([0, 29]);
  await button(page, 'Close').click();

  await button(page, 'History').click();
  await button(page, 'Undo…').click();
  await button(page, 'Write 1 key').click();
  await expect(page.getByText('1 change made')).toBeVisible();
  expect(await world.redis.get('order:7')).toBe(stale);
});

test('relations are built by picking, and the preview follows', async ({ page, world, openWorkspace }) => {
  await addOrders(world, 3);
  await world.query('ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (id)');
  await cacheOrders(world);
  await openWorkspace({ orders: { table: 'orders', key: 'order:{id}', layout: 'json', truth: 'sql' } });
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Edit mapping…' }).click();
  const group = (name) => page.getByRole('group', { name, exact: true });
  const relate = async (table, offer) => {
    await page.getByRole('combobox', { name: `Add rows related to ${table}` }).click();
    await page.getByRole('option', { name: offer }).click();
  };

  await relate('orders', 'One of customers, by customer_id');
  await button(group('customer'), 'More').click();
  await group('customer').getByRole('combobox', { name: 'Leave out' }).fill('secret');
  await page.keyboard.press('Enter');
  await relate('customers', 'One of countries, by country_code');
  await relate('orders', 'A list of order_lines, by order_id');
  await relate('orders', 'A list of tags, through order_tags');
  await group('tags').getByLabel('Column held').selectOption('label');
  await button(page, /^tags tags$/).click();
  await button(page.getByRole('dialog'), 'More').click();
  await button(page, 'Add a field').click();
  await group('Fields').getByLabel('Name in Redis').fill('countryName');
  await group('Fields').getByPlaceholder('Column').click();
  await page.getByRole('option', { name: 'customer.country.name' }).click();

  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('row', { name: /countryName.*Country 1 equal Country 1/ })).toBeVisible();
  await expect(preview).toContainText(/order_lines +· 2 items/);
  await expectAccessible(page);
  await button(page, 'Save and compare').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(button(page, 'Equal 3')).toBeVisible();
  expect(await saved(world)).toEqual({ orders: ORDERS });
});

test('a list from a query is built in the editor, and its faults are told in words', async ({
  page,
  world,
  openWorkspace,
}) => {
  await addOrders(world, 4);
  await world.redis.rpush('latest', 3, 4, 9);
  await openWorkspace({});
  await button(page, 'Add a mapping').first().click();
  await button(page, 'Use a query').click();
  await page.getByLabel('Query').fill('SELECT id FROM orders');
  await page.getByLabel('Key template').fill('latest');
  await page.getByLabel('Each row is stored as').selectOption('list');
  await page.getByLabel('Column held').selectOption('id');
  await page.getByRole('combobox', { name: 'In order of' }).click();
  await page.getByRole('option', { name: 'id DESC' }).click();
  await page.getByLabel('Only the first').fill('3');
  await page.getByLabel('Name', { exact: true }).fill('latest');
  await button(page, 'Save and compare').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await saved(world)).latest).toEqual({
    query: 'SELECT id FROM orders',
    key: 'latest',
    layout: 'list',
    rows: 'list',
    value: 'id',
    orderBy: 'id DESC',
    limit: 3,
  });

  await expect(record(page)).toContainText('Out of order: it is number 2 in Redis and number 1 in MySQL.');
  await expect(page.getByRole('grid').first()).not.toContainText('NULL');
  await button(record(page), 'More for this record').click();
  await expect(page.getByRole('menuitem', { name: 'Copy Redis to MySQL…' })).toBeDisabled();
  await page.getByRole('menuitem', { name: 'Open in Keys' }).click();
  await expect(page.getByRole('heading', { name: 'Keys' })).toBeVisible();
  await expect(record(page)).toContainText('Extra: Redis holds it');
  await expect(record(page)).toContainText('Missing: this row');
});

test("a value that is one relation's list is shown as a list, and the editor keeps it so", async ({
  page,
  world,
  openWorkspace,
}) => {
  await addOrders(world, 1);
  await world.redis.sadd('order:1:tags', 'gift', 'fragile');
  const tags = { table: 'orders', key: 'order:{id}:tags', layout: 'set', related: { '.': ORDERS.related.tags } };
  await openWorkspace({ tags });
  await finding(page, 'order:1:tags').click();
  await expect(record(page).getByRole('row', { name: /^The list/ })).toContainText('tags');
  await expect(record(page)).toContainText(/fragile.*express|express.*fragile/);

  await command(page, 'edit tags');
  await page.getByLabel('Each row is stored as').selectOption('list');
  await button(page, /^The whole value/).click();
  await expect(page.getByLabel('Column held')).toHaveValue('label');
  await button(page, 'Save and compare').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await saved(world)).toEqual({ tags: { ...tags, layout: 'list' } });
});

test('a big record opens at its difference, with what is equal folded', async ({ page, world, openWorkspace }) => {
  await addOrders(world, 1);
  await world.query('INSERT INTO order_lines VALUES ?', [
    Array.from({ length: 150 }, (_, at) => [100 + at, 1, 'A', 1]),
  ]);
  await cacheOrders(world, (order) => ({ ...order, tags: undefined }));
  await world.query('UPDATE order_lines SET quantity = 77 WHERE id = 240');
  await openWorkspace({ orders: ORDERS });

  await expect(record(page).getByRole('row', { name: /quantity 1 different 77/ })).toBeInViewport();
  await expect(record(page).getByRole('button', { name: /^customer/ })).toHaveAttribute('aria-expanded', 'false');
  await expect(record(page)).toContainText('not loaded by the application');
  await button(record(page), 'Show 100 equal items').click();
  await record(page).getByRole('button', { name: 'lines[id=11]' }).click();
  await expect(record(page)).toContainText('SKU-1-1');
  await expectAccessible(page);
});

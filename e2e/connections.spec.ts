// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way

import { appendFile, readFile } from 'node:fs/promises';
import { startSshd } from '../electron/testing/sshd.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { expect, test } from './support/test.ts';

const bar = (page) => page.getByRole('banner').first();
const card = (page, side: string) => page.getByRole('region', { name: side, exact: true });
const field = (scope, label: string) => scope.getByLabel(label, { exact: true });

async function pasteUrl(scope, url: string) {
  await field(scope, 'URL').fill(url);
  await field(scope, 'URL').press('Enter');
}

test('one click connects while a typed URL is still in its box', async ({ page, world, launch }) => {
  await launch();
  await field(card(page, 'Redis'), 'URL').fill(world.redisUrl);
  await field(card(page, 'MySQL'), 'URL').fill(world.sqlUrl);
  await button(page, /^Connect/).click({ position: { x: 8, y: 8 } });
  await expect(bar(page)).toContainText(world.database);
});

test('the form names what is wrong, then creates a workspace that holds no password', async ({
  page,
  world,
  launch,
}) => {
  await world.redis.config('SET', 'requirepass', 'hunter2');
  await launch();
  const [redis, sql] = [card(page, 'Redis'), card(page, 'MySQL')];
  await expect(button(page, 'Connect to Redis alone')).toBeVisible();
  await expectAccessible(page);

  await pasteUrl(redis, world.redisUrl.replace('//', '//:wrong@'));
  await button(redis, 'Test Redis').click();
  await expect(redis.getByRole('alert')).toContainText('wrong password');
  await field(redis, 'Password').fill('hunter2');
  await button(redis, 'Test Redis').click();
  await expect(redis.getByRole('status')).toContainText('Connected to');

  await pasteUrl(sql, `${world.sqlUrl}x`);
  await button(sql, 'Test MySQL').click();
  await expect(sql.getByRole('alert')).toContainText('has no database');
  await field(sql, 'Database').fill(world.database);

  await field(page, 'Workspace name').fill('Staging');
  await field(page, 'Orange').check();
  await button(page, /^Save as keyrow.yaml/).click();
  await field(page, 'Path').fill(world.folder);
  await button(page, 'Use this place').click();
  await button(page, 'Connect').click();

  await button(page, 'Workspace Staging').click();
  const text = await readFile(world.configPath, 'utf8');
  expect(text).toMatch(/color: orange\nredis: .*\$\{REDIS_PASSWORD\}@/);
  expect(text).not.toContain('hunter2');
  await page.getByRole('menuitem', { name: 'Close the workspace' }).click();
  await page
    .getByRole('list', { name: 'Recent workspaces' })
    .getByRole('button', { name: /^Staging/ })
    .click();
  await expect(button(page, 'Workspace Staging')).toBeVisible();
});

test("an application's URLs are spread over the form, and what is passed over is named", async ({
  page,
  world,
  launch,
}) => {
  await launch();
  const [redis, sql] = [card(page, 'Redis'), card(page, 'MySQL')];
  await pasteUrl(redis, `spring.data.redis.url=${world.redisUrl}`);
  await pasteUrl(sql, `url: jdbc:${world.sqlUrl}?useUnicode=true&sslMode=PREFERRED&serverTimezone=Asia/Seoul`);
  await expect(sql).toContainText('passes over these parts of the URL: useUnicode');
  await expect(field(sql, "The application's time zone")).toHaveValue('Asia/Seoul');
  await button(page, 'Connect').click();
  const note = page.getByText('MySQL: The URL only prefers TLS');
  await expect(note).toBeVisible();
  await button(page, 'Dismiss').click();
  await expect(note).toBeHidden();
});

test('the bar shows read-only, a lost server and a changed file, and MySQL can be added', async ({
  page,
  world,
  openWorkspace,
}) => {
  await openWorkspace({}, { sql: undefined });
  await button(bar(page), 'Add a database…').click();
  await pasteUrl(card(page, 'MySQL'), world.sqlUrl);
  await button(page, 'Save and connect').click();
  await expect(bar(page)).toContainText(world.database);

  await page.getByRole('switch', { name: 'Read-only' }).click();
  await button(page, 'Make read-only').click();
  await expect(page.getByRole('switch', { name: 'Read-only' })).toBeChecked();
  expect((await readFile(world.configPath, 'utf8')).match(/readOnly: true/g)).toHaveLength(2);

  await button(page, /^Workspace /).click();
  await page.getByRole('menuitem', { name: 'Colour', exact: true }).hover();
  await page.getByRole('menuitem', { name: 'Red', exact: true }).click();
  await expect.poll(() => readFile(world.configPath, 'utf8')).toContain('color: red');

  await world.redisServer.kill();
  await appendFile(world.configPath, 'name: Renamed\n');
  await expect(bar(page)).toContainText('Lost');
  await expect(button(page, 'Reload the file')).toBeVisible();
  await world.redisServer.restart();
  await expect(page.getByText('Redis is back.')).toBeVisible();
  await button(page, 'Reload the file').click();
  await expect(button(page, 'Workspace Renamed')).toBeVisible();
});

test('a compare runs through a tunnel, once a variable and the host key are settled', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.query(
    'CREATE TABLE products (id INT PRIMARY KEY, price DECIMAL(6,2)); INSERT INTO products VALUES (7, 12.50)',
  );
  await world.redis.hset('product:7', { price: '9.90' });
  await world.redis.config('SET', 'requirepass', 'hunter2');
  const ssh = (await startSshd(world)).settings;
  await openWorkspace(
    { products: { table: 'products', key: 'product:{id}', truth: 'sql' } },
    { redis: { url: world.redisUrl.replace('//', '//:${CACHE_PASSWORD}@'), ssh }, sql: { url: world.sqlUrl, ssh } },
  );

  await field(page, 'CACHE_PASSWORD').fill('hunter2');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('SHA256:');
  await button(page, 'Accept the key').click();

  await expect(page.getByRole('row', { name: /Different.*product:7/ })).toContainText('12.50');
});

test('imported connections are listed, and ask before a password leaves the machine', async ({ page, launch }) => {
  await launch();
  const entries = [{ name: 'Broken' }, { name: 'Orders', host: 'orders.invalid', port: 6379, password: 'hunter2' }];
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'export.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(entries)) });
  await expect(page.getByText('Imported 1 connection from Redis Insight')).toBeVisible();
  await expect(page.getByText(/Broken was left out.*host/)).toBeVisible();

  await page.getByRole('button', { name: /^Orders/ }).click();
  await expect(page.getByRole('dialog')).toContainText(/REDIS_PASSWORD.*orders\.invalid:6379/);
  await button(page, 'Cancel').click();
  await expect(page.getByRole('dialog')).toBeHidden();
});

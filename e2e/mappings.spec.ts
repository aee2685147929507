import { appendFile, readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { button } from './support/button.ts';
import { command } from './support/palette.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('a mapping is edited and renamed with its engine kept, a wrong one is never saved, and removing one changes no data', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  const sync = { feed: 'schedule', every: '1h' };
  await openWorkspace({ products: { ...products, sync } });
  const saved = async () => parse(await readFile(world.configPath, 'utf8')).mappings;
  const choose = async (name: string) => {
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name }).click();
  };

  await choose('Edit mapping…');
  await page.getByLabel('Key template').fill('product:{sku}');
  await expect(page.getByRole('region', { name: 'Preview' }).getByRole('alert')).toContainText('sku');
  await button(page, 'Save and compare').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveCount(2);
  expect(await saved()).toEqual({ products: { ...products, sync } });

  await page.getByLabel('Key template').fill('product:{id}');
  await page.getByLabel('Name', { exact: true }).fill('lamps');
  await button(page, 'More').click();
  await page.getByLabel('Every row should have a key').check();
  await page.getByLabel('Expiry of new keys').fill('30m');
  await button(page, 'Save and compare').click();
  await expect(page.getByRole('heading', { name: 'lamps', exact: true })).toBeVisible();
  expect(await saved()).toEqual({ lamps: { ...products, sync, coverage: 'full', ttl: '30m' } });

  await choose('Remove mapping…');
  await button(page, 'Remove mapping').click();
  await expect(page.getByText('Pair your keys with a table')).toBeVisible();
  expect((await saved()) ?? {}).toEqual({});
  expect(await world.redis.dbsize()).toBe(12);
});

test('after the file was changed outside, each editor reloads it, keeps what was typed, and saves both changes', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  await openWorkspace({ products });
  const saved = async () => parse(await readFile(world.configPath, 'utf8'));
  const dialog = page.getByRole('dialog');
  const saveAfterReload = async (save: string) => {
    await button(dialog, save).click();
    await button(dialog, 'Reload the file').click();
    await expect(dialog.getByRole('alert')).toBeHidden();
  };

  await expect(button(page, 'Equal 12')).toBeVisible();
  await command(page, 'edit products');
  await button(dialog, 'More').click();
  await page.getByLabel('Every row should have a key').check();
  await appendFile(world.configPath, '    ttl: 1h\n');
  await saveAfterReload('Save and compare');
  await expect(page.getByLabel('Expiry of new keys')).toHaveValue('1h');
  await button(dialog, 'Save and compare').click();
  await expect(dialog).toBeHidden();
  expect((await saved()).mappings).toEqual({ products: { ...products, ttl: '1h', coverage: 'full' } });

  await command(page, 'set up engine');
  await page.getByRole('radio', { name: /^Schedule/ }).check();
  await appendFile(world.configPath, '    timezone: UTC\n');
  await saveAfterReload('Save and preview');
  await button(dialog, 'Save and preview').click();
  await expect(button(page, 'Start engine').or(button(page, /then start$/))).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  expect((await saved()).mappings.products).toMatchObject({ timezone: 'UTC', sync: { feed: 'schedule' } });

  await command(page, 'edit connections');
  await dialog.getByLabel('Workspace name').fill('Typed');
  await appendFile(world.configPath, 'rateLimit: 5000\n');
  await saveAfterReload('Save and connect');
  await expect(dialog.getByPlaceholder('no limit')).toHaveValue('5000');
  await button(dialog, 'Save and connect').click();
  await expect(dialog).toBeHidden();
  expect(await saved()).toMatchObject({ name: 'Typed', rateLimit: 5000 });
});

test('"Save and compare" compares, also when only the truth was chosen', async ({ page, world, openWorkspace }) => {
  await seedProducts(world);
  await openWorkspace({ products: { ...products, truth: undefined } });
  await expect(button(page, 'Equal 12')).toBeVisible();
  await world.redis.hset('product:3', 'price', '1');

  await command(page, 'edit products');
  await page
    .getByRole('dialog')
    .getByRole('radio', { name: /^MySQL/ })
    .check();
  await button(page, 'Save and compare').click();
  await expect(button(page, 'Reconcile 1…')).toBeVisible();
});

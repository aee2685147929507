import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { button } from './support/button.ts';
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

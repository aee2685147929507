import { addCatalogue, CATALOGUE } from '../electron/testing/catalogue.ts';
import { button } from './support/button.ts';
import { expect, test } from './support/test.ts';

test('a category’s row leads to its products and its keys, which are evicted together and brought back', async ({
  page,
  world,
  openWorkspace,
}) => {
  await addCatalogue(world);
  await world.query("UPDATE categories SET name = 'Lights' WHERE id = 1");
  const cached = async () => (await world.redis.keys('*')).sort();
  const before = await cached();
  await openWorkspace(CATALOGUE);
  const grid = (name) => page.getByRole('grid', { name, exact: true });
  const rows = grid('Rows').getByRole('rowgroup').getByRole('row');
  const keys = grid('Keys that hold this row').getByRole('rowgroup').getByRole('row');

  await button(page, 'Tables').click();
  await expect(grid('Tables')).toContainText('categories');
  await page.keyboard.press('/');
  await page.keyboard.type('categ\n');
  await expect(rows).toHaveText(['Stale1Lights', 'Cached2Seating', 'Not cached3Garden']);
  await button(grid('Rows'), 'name').click();
  await expect(rows).toHaveText([/Garden/, /Lights/, /Seating/]);
  await page.getByRole('searchbox', { name: 'Value' }).fill('1');
  await page.keyboard.press('Enter');
  await expect(rows).toHaveText(['Stale1Lights']);
  await grid('Rows').press('ArrowDown');
  await expect(page.getByText('3 keys · 3 disagree', { exact: true })).toBeVisible();
  await expect(grid('Rows')).toBeFocused();
  await button(grid('Keys that hold this row'), 'Key').click();
  await expect(keys).toHaveText([
    /Different.*category:1.*categories.*min/,
    /Different.*product:1.*at category/,
    /Different.*product:2.*at category/,
  ]);

  await button(page, 'product:2').click();
  await button(page, 'More for this record').click();
  await page.getByRole('menuitem', { name: 'Open in Tables' }).click();
  await expect(rows).toHaveText([/Torch/]);
  await button(page.getByRole('region', { name: 'Row' }), 'categories').click();
  await button(page, 'products.category_id').click();
  await expect(rows).toHaveText([/Lamp/, /Torch/]);
  await button(page, 'Back to categories').click();

  await expect(keys).toHaveCount(3);
  await button(page, 'Evict 3 keys…').click();
  await button(page, 'Evict 3 keys').click();
  await expect(page.getByText('3 changes made')).toBeVisible();
  expect(await cached()).toEqual(before.filter((key) => !['category:1', 'product:1', 'product:2'].includes(key)));
  await button(page, 'Close').click();
  await expect(rows).toHaveText(['Not cached1Lights']);
  await expect(page.getByText('No mapped key holds this row')).toBeVisible();

  await button(page, 'History').click();
  await button(page, 'Undo…').click();
  await button(page, 'Write 3 keys').click();
  await expect(page.getByText('3 changes made')).toBeVisible();
  expect(await cached()).toEqual(before);
});

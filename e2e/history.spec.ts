import { truncate, writeFile } from 'node:fs/promises';
import { headerPath, journalPath } from '../electron/pipeline/history/run-format.ts';
import { button } from './support/button.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('History marks runs that are damaged, partly undone or in effect again', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 3);
  await world.writeConfig({ products });
  const apply = async (...args) => (await world.keyrow([...args, '--apply', '--json'])).lines.at(-1).run;
  const repair = async (ids) => {
    await world.query('UPDATE products SET price = 1 WHERE id IN (?)', [ids]);
    return apply('reconcile', '--settle', '0ms');
  };
  await truncate(journalPath(world.host, await repair([1])), 100);
  const run = await repair([2, 3]);
  await world.redis.hset('product:2', 'name', 'new');
  const undo = await apply('undo', run);
  await apply('undo', await apply('undo', undo));
  await writeFile(headerPath(world.host, '20200101-000000-abcdef'), '');
  await openWorkspace({ products });

  await page.getByRole('navigation').getByText('History', { exact: true }).click();
  const rows = page.getByRole('grid', { name: 'Runs' }).getByRole('row');
  await expect(rows).toHaveText([
    /^Run/,
    /^Undo:/,
    /^Undone/,
    /^In effect again/,
    /^Partly undone/,
    /^Damaged/,
    /^Damaged/,
  ]);
  await rows.nth(4).click();
  await expect(page.getByText('Only 1 of its 2 changes were taken back.')).toBeVisible();
  await rows.nth(6).click();
  await expect(button(page, 'Undo…')).toBeDisabled();
  await rows.nth(5).click();
  await button(page, 'Undo…').click();
  await expect(page.getByRole('dialog')).toContainText('Changes that cannot be read or undone: 1 of 1.');
});

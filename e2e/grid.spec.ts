import { stockItems, WATCHED } from '../electron/testing/watch.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { findings, products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

const heading = (page, name) => findings(page).getByRole('columnheader', { name: new RegExp(`^${name}`) });
const keysOf = (page) =>
  findings(page)
    .getByRole('rowgroup')
    .getByText(/^item:/);

test('findings sort by a column, and stand still under the pointer while more arrive', async ({
  page,
  world,
  openWorkspace,
}) => {
  await stockItems(world, 4);
  await world.query('UPDATE items SET price = ELT(id, 100, 9.5, 30) WHERE id <= 3');
  await openWorkspace(WATCHED);
  await expect(button(page, 'Reconcile 3…')).toBeVisible();
  const live = page.getByRole('switch', { name: 'Live watch' });
  await live.click();
  await expect(live).toBeChecked();
  await expect(live).toHaveAttribute('aria-busy', 'false');

  await button(findings(page), 'MySQL').click();
  await expect(heading(page, 'MySQL')).toHaveAttribute('aria-sort', 'ascending');
  await expect(keysOf(page)).toHaveText(['item:2', 'item:3', 'item:1']);

  await world.query('UPDATE items SET price = 1 WHERE id = 4');
  await expect(keysOf(page)).toHaveText(['item:2', 'item:3', 'item:1', 'item:4']);
  await page.mouse.move(0, 0);
  await expect(keysOf(page)).toHaveText(['item:4', 'item:2', 'item:3', 'item:1']);

  await button(findings(page), 'MySQL').click();
  await expect(keysOf(page)).toHaveText(['item:1', 'item:3', 'item:2', 'item:4']);
});

test('a column keeps the width that it was dragged to, across launches, until it is reset', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 1);
  await openWorkspace({ products });
  const width = async (name) => (await heading(page, name).boundingBox()).width;
  const edge = (name) => heading(page, name).getByRole('separator');
  await expect(heading(page, 'TTL')).toBeVisible();
  const [key, status] = [await width('Key'), await width('Status')];

  await edge('Key').hover();
  const { x, y } = await edge('Key').boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 4 + 70, y + 10, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => width('Key')).toBeCloseTo(key + 70, -1);
  await edge('Status').press('ArrowLeft');
  await expect.poll(() => width('Status')).toBe(status - 16);
  await expectAccessible(page);

  await openWorkspace({ products });
  await expect.poll(() => width('Key')).toBeCloseTo(key + 86, -1);
  await edge('Key').dblclick();
  await expect.poll(() => width('Key')).toBe(key);
});

import { stage, stockItems, WATCHED } from '../electron/testing/watch.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { savedBy } from './support/download.ts';
import { finding, findings, record } from './support/products.ts';
import { expect, test } from './support/test.ts';

async function switchOn(page) {
  const live = page.getByRole('switch', { name: 'Live watch' });
  await live.click();
  await expect(live).toBeChecked();
  await expect(live).toHaveAttribute('aria-busy', 'false');
}

test('Live watch lists records as they go stale, groups them by cause, and says why', async ({
  page,
  world,
  openWorkspace,
}) => {
  await stockItems(world, 30);
  await openWorkspace(WATCHED);
  await expect(page.getByText('Redis and MySQL agree')).toBeVisible();
  await switchOn(page);

  await world.query('UPDATE items SET price = 20 WHERE id <= 3');
  await stage(world, 4, ['remove']);
  await button(page, 'Never invalidated 3').click();
  await expect(findings(page).getByRole('row')).toHaveCount(4);
  await button(page, 'Row deleted 1').click();
  await expect(findings(page).getByRole('row')).toHaveText([/Status/, /item:4/]);
  await button(page, 'Export').click();
  const csv = await savedBy(page.getByRole('menuitem', { name: 'This list as CSV' }));
  expect(csv).toMatch(/,reason,cause\n.*item:4.*,row-deleted\n$/);

  // A stall of the machine can blur the order of events, and the scene is then staged again.
  const card = record(page).getByRole('region', { name: 'Why it is stale' });
  let id = 10;
  await button(page, /^All drift/).click();
  await expect(async () => {
    await stage(world, ++id, ['update', 'evict', 'cacheOld']);
    await finding(page, `item:${id}`).click();
    await expect(record(page)).toContainText(`item:${id}`);
    await expect(card).toContainText('Why: an old value was written back', { timeout: 5000 });
  }).toPass();
  await expect(card.getByRole('row')).toHaveText([
    /MySQL.*UPDATE.*price 10.00 → 20.00/,
    /del/,
    /hset · read back:.*price 10/,
  ]);
  await expect(card).toContainText('will not heal by itself');
  await expectAccessible(page);

  await button(page, 'Compare again').click();
  await expect(button(page, 'Old value written back 1')).toBeVisible();
  await stage(world, id, ['evict']);
  await expect(finding(page, `item:${id}`)).toBeHidden();
  await expect(card).toBeHidden();

  await page.getByRole('button', { name: 'Activity' }).click();
  await page.getByRole('tab', { name: 'Watch' }).click();
  await expect(page.getByRole('img', { name: /row changes of items/ })).toBeVisible();
  await expectAccessible(page);
});

test('Live watch offers the notifications that it lacks', async ({ page, world, openWorkspace }) => {
  await stockItems(world, 3);
  await world.redis.config('SET', 'notify-keyspace-events', '');
  await openWorkspace(WATCHED);
  await expect(page.getByText('Redis and MySQL agree')).toBeVisible();
  await switchOn(page);
  await expect(page.getByText(/notify-keyspace-events/)).toBeVisible();
  await stage(world, 1, ['update']);
  await expect(record(page)).toContainText('Still possible: never invalidated, evicted before commit');
});

test('the Watch tab counts what went stale in a mapping that was never compared', async ({
  page,
  world,
  openWorkspace,
}) => {
  await stockItems(world, 5);
  const [settings] = Object.values(WATCHED);
  // Compare opens on the first mapping, and so compares only that one.
  await openWorkspace({ first: settings, second: settings });
  await button(page, 'Activity').click();
  await page.getByRole('tab', { name: 'Watch' }).click();
  const second = page.getByRole('region', { name: 'second' });
  await switchOn(second);
  await world.query('UPDATE items SET price = 20 WHERE id <= 2');
  await expect(button(second, '2 went stale')).toBeVisible();
});

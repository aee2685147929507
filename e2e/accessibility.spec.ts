import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { keysScreen } from './support/keys.ts';
import { finding, products, record, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('Compare, the palette, the mapping editor, a plan, History and Tables pass axe in light and dark', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 4);
  await world.redis.hset('product:1', 'price', '19.90', 'views', '7');
  await world.redis.del('product:2');
  await world.redis.set('product:3', 'text');
  await world.redis.hset('product:9', 'name', 'Gone');
  await openWorkspace({ products: { ...products, coverage: 'full' } });

  await expect(button(page, 'Reconcile 3…')).toBeVisible();
  await finding(page, 'product:1').click({ modifiers: ['ControlOrMeta'] });
  await expect(record(page)).toContainText('views');
  await expectAccessible(page);

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to key, row or command' }).fill('edit products');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await button(page, /^More \(/).click();
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Lamp');
  await expectAccessible(page);
  await button(page, 'Cancel').click();

  await button(page, 'Reconcile 3…').click();
  const apply = button(page, 'Evict 1 key and write 2 keys');
  await expect(apply).toBeEnabled();
  await expectAccessible(page);
  await apply.click();
  await button(page, 'Close').click();

  await button(page, 'History').click();
  await expect(page.getByRole('region', { name: 'Before and after' })).toBeVisible();
  await expectAccessible(page);

  await button(page, 'Tables').click();
  await expect(page.getByRole('row', { name: /^products/ })).toBeVisible();
  await expectAccessible(page);
  await button(page.getByRole('main'), 'products').click();
  await page.getByRole('row', { name: /^Cached 4/ }).click();
  await expect(page.getByRole('row', { name: /^Equal product:4/ })).toBeVisible();
  await expectAccessible(page);
});

test('every tab of Activity and Console, and a key of every type, pass axe in light and dark', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 1);
  await world.redis
    .pipeline()
    .set('text', '{"a":1}')
    .rpush('list', 'a')
    .sadd('set', 'a')
    .zadd('scores', Date.now(), 'a')
    .xadd('stream', '*', 'a', '1')
    .exec();
  await openWorkspace({ products });

  const keys = keysScreen(page);
  await keys.show();
  for (const key of ['text', 'list', 'set', 'scores', 'stream']) {
    await keys.open(key);
    await expect(key === 'text' ? keys.editor : keys.panel.getByRole('row').nth(1)).toBeVisible();
    await expectAccessible(page);
  }
  await button(page, 'New key').click();
  await expect(keys.dialog).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  for (const screen of ['Activity', 'Console']) {
    await button(page, screen).click();
    const tabs = page.getByRole('tablist', { name: screen }).getByRole('tab');
    await expect(tabs.first()).toBeVisible();
    for (const tab of await tabs.all()) {
      await tab.click();
      await expectAccessible(page);
    }
  }
});

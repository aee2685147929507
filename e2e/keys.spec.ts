import { stallingProxy } from '../electron/testing/stalling-proxy.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/keys.ts';
import { products, seedProducts } from './support/products.ts';
import { expect } from './support/test.ts';

test('the tree reaches awkward keys by keyboard, and follows Redis once notifications are on', async ({
  page,
  world,
  keys,
  openWorkspace,
}) => {
  const { redis } = world;
  const { list, panel, editor } = keys;
  await redis.mset({ both: 'f', 'both:x': 'g', '': 'v', '상품:가격:1': '값' });
  await redis.set(Buffer.from('\xac\xed\x00\x05t\x00\x04both', 'latin1'), 'j');
  await openWorkspace({}, { sql: undefined });
  await keys.show();
  await expect(list.getByRole('row')).toContainText([
    'Key',
    'both:1 key',
    '상품:1 key',
    'the empty key',
    'bothString',
    'bothJavaString',
  ]);

  await list.press('ArrowDown');
  await list.press('ArrowRight');
  await expect(list.getByText('x', { exact: true })).toBeVisible();
  await list.press('ArrowDown');
  await expect(editor).toHaveText('g');
  await redis.set('both:x', 'polled');
  await expect(editor).toHaveText('polled');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Turn on…' }).click();
  await keys.press('Turn on notifications');
  await expect(page.getByText('The list and the open key follow Redis.')).toBeVisible();
  await list.getByText('the empty key').hover();
  await redis.rename('both:x', 'arrived');
  await expect(panel).toContainText('This key does not exist');
  await expect(page.getByText('Rows wait while you are among them.')).toBeVisible();
  await expect(list.getByText('arrived')).toHaveCount(0);
  await panel.hover();
  await expect(list.getByText('arrived')).toBeVisible();

  await page.keyboard.press('/');
  await page.keyboard.type('가격');
  await expect(page.getByText('1 key of 5')).toBeVisible();
  await keys.open('1');
  await expect(editor).toHaveText('값');
});

test('a long list and a long hash are paged to their ends', async ({ page, shared, keys }) => {
  await shared.redis.eval(
    "for i = 1, 120000 do redis.call('SET', 'k:' .. i, i) end for i = 1, 5000 do redis.call('HSET', 'z', 'f' .. i, i) end",
    0,
  );
  await shared.open();
  await keys.show();
  await keys.list.getByText('120,000 keys').click();
  await expect(keys.list).toHaveAttribute('aria-rowcount', '120003');
  await keys.list.press('End');
  await expect(keys.list.getByText('120000', { exact: true })).toBeVisible();
  await expect(keys.panel).toContainText('5,000 fields');

  const fields = keys.panel.getByRole('grid');
  await expect(keys.panel).toContainText('loaded so far');
  const loaded = Number(await fields.getAttribute('aria-rowcount'));
  await fields.press('End');
  await expect.poll(async () => Number(await fields.getAttribute('aria-rowcount'))).toBeGreaterThan(loaded);
  await page.getByRole('searchbox', { name: 'Search inside' }).fill('f4999');
  await expect(fields.getByRole('gridcell')).toHaveText(['f4999', '4999']);
});

test('a mapped key shows its row, and a timestamp set shows what is saved and what is pending', async ({
  world,
  keys,
  openWorkspace,
}) => {
  const { redis } = world;
  const { panel, entry } = keys;
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT)');
  const mappings = {
    carts: { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: { feed: 'timestamps', zset: 'stamps' } },
  };
  await world.writeConfig(mappings);
  await redis
    .multi()
    .hset('cart:1', 'total', 10)
    .zadd('stamps', Date.UTC(2026, 0, 1), 'cart:1')
    .exec();
  expect((await world.keyrow(['run', '--once'])).status).toBe(0);
  await redis
    .multi()
    .hset('cart:1', 'total', 11)
    .zadd('stamps', Date.now() + 60_000, 'cart:2')
    .exec();
  await openWorkspace(mappings);
  await keys.show();

  await keys.open('stamps');
  await expect(entry('cart:1')).toContainText('Saved');
  await expect(entry('cart:2')).toContainText('Pending');
  await expect(panel).toContainText('carts: 1 entry is pending, with a lag of');
  await panel.getByLabel('To', { exact: true }).fill('2026-01-01T00:00');
  await expect(entry('cart:2')).toHaveCount(0);
  await expect(entry('cart:1')).toContainText('Jan 1, 2026, 00:00:00');

  await keys.list.getByText('cart:', { exact: true }).click();
  await keys.open('1');
  await expect(panel).toContainText('Different');
  await expect(panel.getByRole('row').filter({ hasText: /total.*11.*10/ })).toBeVisible();
});

test('a key that is opened from elsewhere is brought into view in its folder', async ({ page, shared, keys }) => {
  await shared.redis.mset(Object.fromEntries(Array.from({ length: 300 }, (_, id) => [`shop:book:${id}`, id])));
  await shared.open();
  await keys.show();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to key, row or command' }).fill('shop:book:287');
  await page.getByRole('option', { name: /^Open the key/ }).click();
  await expect(keys.list.getByRole('row', { name: /^287/, selected: true })).toBeInViewport();
});

test('a pane keeps its size from one launch to the next', async ({ page, keys, openWorkspace }) => {
  await openWorkspace({}, { sql: undefined });
  await keys.show();
  const handle = page.getByRole('separator', { name: 'Resize the panes' });
  await handle.press('Home');
  await expect(handle).toHaveAttribute('aria-valuenow', '20');
  await openWorkspace({}, { sql: undefined });
  await keys.show();
  await expect(handle).toHaveAttribute('aria-valuenow', '20');
});

test('End and Shift reach over rows that are not loaded', async ({ page, shared, keys }) => {
  await shared.redis.eval("for i = 1, 150000 do redis.call('SET', 'k:' .. i, '') end", 0);
  await shared.open();
  await keys.show();
  const row = (name) => keys.list.getByText(name, { exact: true });
  await expect(keys.list.getByRole('row').last()).toHaveText(/150,000 keys$/, { timeout: 30_000 });
  await row('k:').click();
  await expect(row('1')).toBeVisible();
  await page.getByRole('button', { name: 'Actions for the folder k:' }).press('End');
  await expect(row('150000')).toBeInViewport();
  await page.keyboard.press('Home');
  await expect(row('1')).toBeInViewport();
  await keys.list.evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(row('150000')).toBeInViewport();
  await keys.list.evaluate((grid) => grid.scrollTo(0, 0));
  await row('1').click();

  await keys.list.evaluate((grid) => grid.scrollTo(0, 1500 * 30));
  await row('1505').click({ modifiers: ['Shift'] });
  await expect(page.getByText(/^1,505 .*selected/)).toBeVisible();
});

test('the end of a time range covers its whole second', async ({ shared, keys }) => {
  const second = Date.UTC(2026, 0, 1) / 1000;
  await shared.redis.zadd('times', second + 0.75, 'within', second + 1, 'after');
  await shared.redis
    .multi()
    .xadd('log', `${second}999-5`, 'f', 'in')
    .xadd('log', `${second + 1}000-0`, 'f', 'out')
    .exec();
  await shared.open();
  await keys.show();
  for (const [key, within, after] of [
    ['times', 'within', 'after'],
    ['log', 'f=in', 'f=out'],
  ]) {
    await keys.open(key);
    await expect(keys.entry(after)).toBeVisible();
    await keys.panel.getByLabel('To', { exact: true }).fill('2026-01-01T00:00');
    await expect(keys.entry(after)).toHaveCount(0);
    await expect(keys.entry(within)).toBeVisible();
  }
});

test('a mapped key says so while MySQL does not answer', async ({ world, keys, openWorkspace }) => {
  await seedProducts(world, 2);
  const url = new URL(world.sqlUrl);
  const proxy = await stallingProxy(world, Number(url.port));
  url.port = String(proxy.port);
  await openWorkspace({ products }, { sql: url.href });
  await keys.show();
  await keys.list.getByText('product:', { exact: true }).click();
  await keys.open('1');
  await expect(keys.panel).toContainText('Equal');
  proxy.stalled = true;
  await keys.open('2');
  await expect(keys.panel).toContainText('MySQL has not answered yet');
});

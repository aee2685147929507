import { redisClients } from '../electron/testing/redis-clients.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

const tab = (page, name) => page.getByRole('tab', { name }).click();
const grid = (page, name) => page.getByRole('grid', { name, exact: true });

test('key events and row changes stream in, with filter, pause and gaps', async ({ page, world, openWorkspace }) => {
  const events = grid(page, 'Events');
  await seedProducts(world, 2);
  await openWorkspace({ products });
  await button(page, 'Activity').click();
  await button(page, 'Switch them on…').click();
  await page.getByRole('dialog').getByRole('button', { name: /^Add / }).press('Enter');
  await expect(page.getByText('Redis is not reporting key events')).toBeHidden();
  await expect(page.getByText('Waiting for something to change')).toBeVisible();

  await world.query("UPDATE products SET price = '19.90' WHERE id = 2");
  await world.redis.del('product:2');
  await expect(events).toContainText(/del\s*product:2/);
  await events.getByText('24.90 → 19.90').click();
  await expect(page.getByRole('table', { name: 'products' }).getByRole('row', { name: /price/ })).toContainText(
    /24\.90\s*19\.90/,
  );
  await expectAccessible(page);

  await world.redis.set('late', 1);
  await expect(page.getByText('1 newer')).toBeVisible();
  await expect(events).not.toContainText('late');
  await button(page, 'Resume').click();
  await expect(events).toContainText('late');

  await world.redis.set('keyrow:state', 1);
  await expect(events.getByRole('row', { name: /keyrow:state/ }).getByText('Keyrow', { exact: true })).toBeVisible();

  await page.getByRole('searchbox').fill('late');
  await expect(events.getByRole('row')).toHaveCount(2);
  await world.redis.client('KILL', 'TYPE', 'pubsub');
  await expect(events).toContainText(/Gap of .* in key events/);
});

test('the profiler finds a lost update, and names its clients', async ({ page, world, openWorkspace }) => {
  const [one, other] = await redisClients(world, 2);
  await openWorkspace();
  await button(page, 'Activity').click();
  await tab(page, 'Profiler');
  await expect(page.getByText('can lose half its throughput')).toBeVisible();
  await page.getByLabel('How long to profile').selectOption('300');
  await button(page, 'Start profiling').dblclick({ delay: 100 });
  await expect.poll(() => world.redis.client('LIST')).toContain('flags=O');
  await button(page, 'Overview').click();
  await expect(page.getByRole('region', { name: 'Server' })).toContainText('0 keys');
  await button(page, /^Activity/).click();
  await one.get('stock:7');
  await other.multi().incr('stock:7').exec();
  await one.set('stock:7', 1);
  await tab(page, 'Races');
  const race = page.getByRole('region', { name: 'Happened' }).getByRole('article', { name: 'Lost update stock:*' });
  await expect(race).toContainText(/get stock:7.*incr stock:7 another client.*set stock:7 1.*INCRBY stock:7/);
  await button(page, 'Stop').click();
  await expect(button(page, 'Start profiling')).toBeVisible();
  await expectAccessible(page);
  await tab(page, 'Profiler');
  await expect(grid(page, 'Clients').getByRole('row', { name: /MULTI/ })).not.toContainText('Keyrow');
  await expect(
    grid(page, 'Clients')
      .getByRole('row', { name: /INFO|DBSIZE|PING/ })
      .first(),
  ).toContainText('Keyrow');
  await grid(page, 'Clients').getByText('MULTI').click();
  await expect(grid(page, 'Latest commands').getByRole('row')).toHaveText([/Command/, /multi/, /incr stock:7/]);

  await tab(page, 'Race lab');
  await expect(page.getByText('The race lab runs only in the demo')).toBeVisible();
});

test('the slow log lists a slow command', async ({ page, shared }) => {
  await shared.redis.config('SET', 'slowlog-log-slower-than', 0);
  await shared.redis.get('slow:key');
  await shared.redis.config('SET', 'slowlog-log-slower-than', 10_000);
  await shared.open();
  await button(page, 'Activity').click();
  await tab(page, 'Slow log');
  await expect(grid(page, 'Slow commands')).toContainText('get slow:key');
});

test('a published message reaches a subscription, as text', async ({ page, shared }) => {
  await shared.open();
  await button(page, 'Activity').click();
  await tab(page, 'Pub/sub');
  await page.getByLabel('Kind of subscription').selectOption('pattern');
  await page.getByPlaceholder('Channel or pattern').fill('orders.*');
  await button(page, 'Subscribe').click();
  await expect(page.getByText('Subscribed to orders.*')).toBeVisible();
  await page.getByLabel('Channel to publish to').fill('orders.new');
  await page.getByLabel('Message', { exact: true }).fill('<b>42</b>');
  await button(page, 'Publish').click();
  await expect(grid(page, 'Messages')).toContainText(/orders\.new\s*<b>42<\/b>/);
});

test('in the demo, the race lab shows that only the unguarded way goes wrong', async ({ page, launch }) => {
  await launch(['demo']);
  await button(page, 'Activity').click();
  await tab(page, 'Race lab');
  await page.getByText('Count a visitor').click();
  await page.getByLabel('Operations').selectOption('200');
  await button(page, 'Run the race').click();
  await expect(page.getByRole('table', { name: 'Results' }).locator('td:first-of-type')).toHaveText([
    /^[1-9]/,
    '0',
    '0',
    '0',
    '0',
  ]);
});

import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { expect, test } from './support/test.ts';

const prompt = (page) => page.getByRole('textbox', { name: 'Redis commands' });
const replies = (page) => page.getByRole('log', { name: 'Replies' });

async function run(page, text) {
  await expect(button(page, 'Run')).toBeVisible();
  await prompt(page).fill(text);
  await prompt(page).press('Enter');
}

test('commands are completed, run in each way and recalled', async ({ page, shared }) => {
  await shared.open();
  await button(page, 'Console').click();
  await prompt(page).pressSequentially('set ');
  await expect(page.getByText('key value [NX|XX')).toBeVisible();
  await prompt(page).pressSequentially('x "<img src=x onerror=alert(1)>" keep');
  await expect(page.getByRole('option', { name: 'KEEPTTL' })).toBeVisible();
  await prompt(page).press('Tab');
  await expect(prompt(page)).toContainText('KEEPTTL');
  await prompt(page).press('Enter');
  await expect(replies(page)).toContainText('1 round trip');
  await run(page, 'get x');
  await expect(replies(page).locator('pre')).toHaveText(['OK', '"<img src=x onerror=alert(1)>"']);

  await run(page, 'AUTH hunter2');
  await expect(replies(page)).toContainText('AUTH (hidden)');
  await expect(replies(page)).not.toContainText('hunter2');
  await prompt(page).press('ArrowUp');
  await expect(prompt(page)).toHaveText('get x');
  await prompt(page).press('ArrowUp');
  await expect(prompt(page)).toContainText('KEEPTTL');

  await page.getByText('MULTI/EXEC').click();
  await run(page, 'INCR n\nINCR n');
  await expect(replies(page).locator('pre').last()).toHaveText('1) (integer) 1\n2) (integer) 2');
});

test('a blocking command outlasts its screen and can be cancelled, and a dangerous one is confirmed', async ({
  page,
  shared,
}) => {
  await shared.redis.mset({ a: 1, b: 2 });
  await shared.open();
  await button(page, 'Console').click();
  await run(page, 'BLPOP jobs 0');
  await expect.poll(() => shared.redis.info('clients')).toContain('blocked_clients:1');
  await button(page, 'Overview').click();
  await expect(page.getByRole('region', { name: 'Server' })).toContainText('2 keys');
  await button(page, 'Console').click();
  await button(page, 'Cancel').click();
  await expect(replies(page)).toContainText('Cancelled');
  await expect.poll(() => shared.redis.info('clients')).toContain('blocked_clients:0');
  await expectAccessible(page);

  await run(page, 'flushall');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(prompt(page)).toHaveText('flushall');
  expect(await shared.redis.dbsize()).toBe(2);
  await button(page, 'Run').click();
  await button(page, 'Run FLUSHALL').click();
  await expect.poll(() => shared.redis.dbsize()).toBe(0);
});

test('a script and a recipe run', async ({ page, shared }) => {
  await shared.open();
  await button(page, 'Console').click();
  await page.getByRole('tab', { name: 'Lua' }).click();
  await page.getByRole('textbox', { name: 'Lua script' }).fill("return redis.call('INCRBY', KEYS[1], ARGV[1])");
  await page.getByLabel('KEYS').fill('"a b"');
  await page.getByLabel('ARGV').fill('5');
  await button(page, 'Run script').click();
  await expect(replies(page)).toContainText('(integer) 5');
  expect(await shared.redis.get('a b')).toBe('5');

  await page.getByRole('tab', { name: 'Recipes' }).click();
  await page.getByLabel('Expires after').fill('1h');
  await button(page, 'Acquire').click();
  await expect(page.getByText('This token now holds the lock.')).toBeVisible();
  await page.getByLabel('Token').fill('worker-b');
  await button(page, 'Release').click();
  await expect(page.getByText('This token does not hold the lock')).toBeVisible();
  await page.getByText('Spring', { exact: true }).click();
  await expect(page.getByText('public class Locks')).toBeVisible();
  await expectAccessible(page);
});

test('a read-only workspace refuses to write', async ({ page, world, openWorkspace }) => {
  await world.redis.set('a b', 5);
  await openWorkspace({}, { redis: { url: world.redisUrl, readOnly: true } });
  await button(page, 'Console').click();
  await run(page, 'GETEX "a b" EX 1');
  await expect(replies(page)).toContainText('Redis is read-only in this workspace');
  expect(await world.redis.ttl('a b')).toBe(-1);
});

test('every command of a long paste runs and answers', async ({ page, shared }) => {
  await shared.open();
  await button(page, 'Console').click();
  await page.context().grantPermissions(['clipboard-write']);
  await prompt(page).click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), `NOSUCH\n${'INCR n\n'.repeat(1049)}`);
  await page.keyboard.press('ControlOrMeta+v');
  await page.keyboard.press('Enter');
  await expect(replies(page)).toContainText('1,050 round trips');
  expect(await shared.redis.get('n')).toBe('1049');
  await expect(replies(page)).toContainText('1 command failed');
  await button(page, 'Show earlier replies (50)').click();
  await expect(replies(page).locator('pre')).toHaveCount(1050);
  await expect(replies(page).locator('pre').first()).toContainText('unknown command');
});

test('a double click on Run runs once, and Cancel says what ran', async ({ page, shared }) => {
  await shared.open();
  await button(page, 'Console').click();
  await prompt(page).fill('INCR n\nINCR n\nBLPOP jobs 0\nBLPOP more 0\nINCR n');
  await button(page, 'Run').dblclick({ delay: 50 });
  await shared.redis.rpush('jobs', 'one');
  await expect(replies(page)).toContainText('"one"');
  await expect.poll(() => shared.redis.info('clients')).toContain('blocked_clients:1');
  await button(page, 'Cancel').click();
  await expect(replies(page)).toContainText(/Cancelled\. 3 commands ran\. 2 did not run\..*was waiting.*BLPOP more 0/);
  expect(await shared.redis.get('n')).toBe('2');
});

import { button } from './support/button.ts';
import { savedBy } from './support/download.ts';
import { command } from './support/palette.ts';
import { finding, findings, products, record, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test('counts, fields and search filter the drift, and the list is exported as it is filtered', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  await world.redis.hset('product:3', 'price', '19.90');
  await world.redis.hset('product:4', 'name', '=Lamp 4 ');
  await world.redis.hset('product:99', 'name', 'Gone');
  await openWorkspace({ products });

  await expect(button(page, 'Reconcile 3…')).toBeVisible();
  await expect(page.getByText('3 stale keys never expire')).toBeVisible();
  await expect(finding(page, 'product:3').locator('mark')).toHaveText(['19', '24']);
  await expect(finding(page, 'product:4')).toContainText('=Lamp 4·');

  await button(page, 'Only in Redis 1').click();
  await expect(findings(page).getByRole('row')).toHaveText([/Status/, /product:99.*no row/]);
  await button(page, 'price 1').click();
  await expect(findings(page).getByRole('row')).toHaveText([/Status/, /product:3/]);

  await button(page, 'Export').click();
  const csv = await savedBy(page.getByRole('menuitem', { name: 'This list as CSV' }));
  expect(csv).toMatch(/product:3.*19\.90.*24\.90/);
  expect(csv).not.toContain('product:4');

  await page.getByRole('searchbox').fill('7');
  await expect(record(page)).toContainText('product:7');
  await expect(record(page).getByRole('row', { name: /^active/ })).toContainText('same truth value');
  await page.reload();
  await expect(record(page)).toContainText('product:7');

  await world.redis.hset('product:3', 'price', '24.90');
  await finding(page, 'product:3').click();
  await expect(page.getByText('is no longer stale')).toBeVisible();
  await button(page, 'Update the list').click();
  await expect(button(page, 'Reconcile 2…')).toBeVisible();
  await expect(page.getByText('is no longer stale')).toBeHidden();
});

test('a cancelled comparison, or one whose server goes away, says so and is never green', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  await openWorkspace({ products });
  const agree = page.getByText('Redis and MySQL agree');
  await expect(agree).toBeVisible();

  // A locked table holds the scan at a known point.
  const holder = await world.connectSql();
  const waiting = `SELECT 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND STATE LIKE 'Waiting for table%'`;
  const compareUntilHeld = async () => {
    await holder.query('LOCK TABLES products WRITE');
    await button(page, 'Compare again').click();
    await expect.poll(() => world.query(waiting)).not.toEqual([]);
  };

  await compareUntilHeld();
  await button(page, 'Cancel').click();
  await expect(page.getByText('The comparison was cancelled')).toBeVisible();
  await expect(agree).toBeHidden();
  await expect(page.getByRole('img', { name: 'no drift' })).toBeHidden();
  await holder.query('UNLOCK TABLES');
  await expect.poll(() => world.query(waiting)).toEqual([]);

  await world.redis.hset('product:3', 'price', '19.90');
  await world.redis.save();
  await compareUntilHeld();
  await world.redisServer.kill();
  await holder.query('UNLOCK TABLES');
  await expect(page.getByRole('alert').filter({ hasText: 'The comparison failed' })).toContainText('Redis');
  await expect(agree).toBeHidden();

  await world.redisServer.restart();
  await expect(async () => {
    await button(page, 'Compare again').click();
    await expect(finding(page, 'product:3')).toBeVisible({ timeout: 10_000 });
  }).toPass();
});

test('a JSON value shows where it differs, and one click applies the zone that explains shifted times', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.query(`CREATE TABLE orders (id INT PRIMARY KEY, placed_at DATETIME, details JSON)`);
  for (const id of [1, 2, 3, 4, 5]) {
    await world.query(`INSERT INTO orders VALUES (?, '2026-01-31 09:00:00', '{"tags":["gift","fragile"]}')`, [id]);
    const details = { tags: ['gift', id === 2 ? 'heavy' : 'fragile'] };
    await world.redis.set(`order:${id}`, JSON.stringify({ placedAt: Date.UTC(2026, 0, 31), details }));
  }
  await openWorkspace({ orders: { table: 'orders', key: 'order:{id}', layout: 'json', timezone: 'UTC' } });

  await expect(page.getByText(/Every difference in placed_at is exactly 9/)).toBeVisible();
  await button(page, /^Use /).click();
  await expect(button(page, 'Equal 4')).toBeVisible();
  await finding(page, 'order:2').click();
  await expect(record(page).getByRole('row', { name: /tags\[1\]/ })).toContainText(/"heavy".*"fragile"/);
  await expect(record(page).getByRole('row', { name: /^placedAt/ })).toContainText('same instant');

  await world.query("UPDATE orders SET placed_at = '2026-02-02 12:30:00' WHERE id = 3");
  await button(page, 'Compare again').click();
  await finding(page, 'order:3').click();
  const placedAt = record(page).getByRole('row', { name: /^placedAt/ });
  await expect(placedAt).toContainText(/1769817600000 2026-01-31 09:00:00.*2026-02-02 12:30:00/);
});

test('the keyboard reaches the end of a long list, any record and any command', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 700);
  await world.query('UPDATE products SET price = 30 WHERE id > 1');
  await openWorkspace({ products });
  await expect(button(page, 'Reconcile 699…')).toBeVisible();

  await page.keyboard.press('/');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('End');
  const last = findings(page).locator('[aria-rowindex="700"]');
  await expect(last).toHaveAttribute('aria-selected', 'true');
  await expect(record(page).getByText(await last.getByText(/^product:/).innerText(), { exact: true })).toBeVisible();

  await page.keyboard.press('Shift+ArrowUp');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Evict 2 keys')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(findings(page)).toBeFocused();
  expect(await world.redis.dbsize()).toBe(700);

  await command(page, 'history');
  await expect(page.getByText('No changes yet')).toBeVisible();
  await command(page, 'product:1');
  await expect(record(page)).toContainText(/product:1\s*Equal/);
  await command(page, 'edit products');
  await expect(page.getByRole('dialog', { name: 'Edit products' })).toBeVisible();
});

test('a longer settle time is waited for, and remembered', async ({ page, world, openWorkspace }) => {
  await seedProducts(world, 2);
  await world.redis.hset('product:1', 'price', '1');
  await openWorkspace({ products });
  await expect(button(page, 'Reconcile 1…')).toBeVisible();

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Settle time…' }).click();
  const time = page.getByRole('dialog').getByRole('textbox');
  await time.fill('2');
  await time.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('"2" is not a duration with its unit');
  await time.fill('2.5s');
  await time.press('Enter');
  // A comparison with a difference cannot end before its settle time has.
  await expect(page.getByText(/2 records compared in (2\.[5-9]|[3-9]|\d\d)[\d.]* sec/)).toBeVisible();
  await page.reload();
  await expect(page.getByText('Settle time: 2.5 sec')).toBeVisible();
});

test('a repaired record leaves the selection, a field filter goes with its field, and every field can be reached', async ({
  page,
  world,
  openWorkspace,
}) => {
  const fields = Array.from({ length: 14 }, (_, at) => `a_long_column_${at}`);
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, ${fields.map((field) => `${field} INT DEFAULT 0`)})`);
  await world.query('INSERT INTO t (id) VALUES (1), (2), (3)');
  const hash = (stale) => Object.fromEntries(fields.map((field, at) => [field, Number(stale(at))]));
  await world.redis.hset(
    't:1',
    hash(() => true),
  );
  for (const key of ['t:2', 't:3'])
    await world.redis.hset(
      key,
      hash((at) => at < 13),
    );
  await page.setViewportSize({ width: 1280, height: 720 });
  await openWorkspace({ t: { table: 't', key: 't:{id}', truth: 'sql' } });
  await expect(button(page, 'Reconcile 3…')).toBeVisible();

  await finding(page, 't:1').click({ modifiers: ['ControlOrMeta'] });
  await finding(page, 't:2').click({ modifiers: ['ControlOrMeta'] });
  await expect(page.getByText('2 selected')).toBeVisible();
  const chips = await page.getByRole('group', { name: 'By field' }).getByRole('button').all();
  expect(chips.length).toBeGreaterThan(5);
  expect(new Set(await Promise.all(chips.map(async (chip) => (await chip.boundingBox()).y))).size).toBe(1);
  await button(page.getByRole('group', { name: 'By field' }), /^\d+ more$/).click();
  await page.getByRole('menuitem', { name: 'a_long_column_13' }).click();
  await expect(findings(page).getByRole('row')).toHaveText([/Status/, /t:1/]);

  await finding(page, 't:1').getByText('t:1').click();
  await expect(record(page)).toContainText('t:1');
  await button(record(page), 'Repair…').click();
  await button(page, 'Evict 1 key').click();
  await expect(page.getByText('1 selected')).toBeVisible();
  await expect(page.locator('[role=grid][aria-label=Findings] [role=row]')).toHaveCount(3);
});

test('what was not compared is named in Compare, Overview, the report and plain output', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 3);
  await world.redis.hset('product:2', 'badge', 'new');
  await openWorkspace({ products });
  const words = 'Not compared: badge.';
  await expect(page.getByText(words)).toBeVisible();
  await expect(button(page, 'Equal 3')).toHaveAttribute('data-partial');
  await expect(page.getByText('What was compared agrees', { exact: true })).toBeVisible();

  await button(page, 'Overview').click();
  await expect(page.getByRole('region', { name: 'Mappings', exact: true })).toContainText(words);
  expect(await savedBy(button(page, 'Export a report'))).toContain(words);
  expect((await world.keyrow(['diff'])).stdout).toContain(words);
});

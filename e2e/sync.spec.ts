import { freePort } from '../electron/features/demo/servers/private-server.ts';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { expect, test } from './support/test.ts';

const CARTS = { table: 'carts', key: 'cart:{id}', truth: 'redis' };

const dialog = (page) => page.getByRole('dialog');
const panel = (page, name = 'carts') => page.getByRole('region', { name, exact: true });
const stateOf = (page, name?) => panel(page, name).getByRole('status').first();

const rows = (world, statement = 'SELECT id, total FROM carts ORDER BY id') =>
  expect.poll(async () => (await world.query(statement)).map((row) => Object.values(row).join('|')));

async function seedCarts(world) {
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT); INSERT INTO carts VALUES (1, 10)');
  await world.redis.pipeline().hset('cart:1', 'total', 10).hset('cart:2', 'total', 20).exec();
}

async function openSync(page) {
  await expect(page.getByText(/records? compared/)).toBeVisible();
  await page.getByRole('navigation').getByRole('button', { name: /^Sync/ }).click();
}

async function choose(page, label, option) {
  await dialog(page).getByLabel(label).click();
  await page.getByRole('option', { name: option }).click();
}

test('keyspace: set up, add the flags, preview, start, outlive a reload, park and stop', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedCarts(world);
  await openWorkspace({ carts: CARTS });
  await openSync(page);
  await button(page, 'Set up an engine').click();
  await expect(page.getByRole('radio', { name: /Keyspace notifications/ })).toBeChecked();
  await expect(page.getByRole('radio', { name: /Binary log/ })).toBeDisabled();
  await choose(page, 'When the application deletes', 'Remove it from MySQL too');
  await expectAccessible(page);
  await button(page, 'Save and preview').click();

  await expect(dialog(page)).toContainText('notify-keyspace-events lacks');
  await expect(button(page, 'Start engine')).toBeDisabled();
  await button(page, 'Set it now…').click();
  await button(page, 'Add the flags').click();
  await expect(dialog(page)).toHaveCount(1);
  await expect(dialog(page)).toContainText('A full pass now would insert 1 row');
  await rows(world).toEqual(['1|10']);
  await button(page, 'Start engine').click();
  await expect(stateOf(page)).toHaveText('Live');
  await rows(world).toEqual(['1|10', '2|20']);

  await page.reload();
  await expect(stateOf(page)).toHaveText('Live');
  await expect(page.getByRole('navigation')).toContainText('1 running');
  await world.redis.pipeline().del('cart:1').hset('cart:2', 'total', 21).hset('cart:3', 'total', 'lots').exec();
  await rows(world).toEqual(['2|21']);
  await expect(page.getByRole('img', { name: 'Records written per second' })).toBeVisible();
  await expect(page.getByRole('navigation')).toContainText('1 parked');
  await expect(page.getByRole('row', { name: /^carts/ })).toHaveText(/Live1$/);
  await page.getByRole('tab', { name: 'Parked 1' }).click();
  await expect(page.getByRole('row', { name: /cart:3.*not a number/ })).toBeVisible();
  await expectAccessible(page);
  await world.query('ALTER TABLE carts MODIFY total VARCHAR(9)');
  await button(page, 'Retry all').click();
  await rows(world).toEqual(['2|21', '3|lots']);
  await expect(page.getByText('Nothing is parked')).toBeVisible();

  await button(page, 'Stop').click();
  await expect(stateOf(page)).toHaveText('Stopped');
});

test('timestamps: a first pass that overwrites is released, and a restored Redis is put right from MySQL', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedCarts(world);
  await world.redis.hset('cart:1', 'total', 11);
  await openWorkspace({ carts: CARTS });
  await openSync(page);
  await button(page, 'Set up an engine').click();
  await page.getByRole('radio', { name: /Timestamp set/ }).check();
  await dialog(page).getByLabel('Poll every').fill('100');
  await button(page, 'Save and preview').click();
  await expect(dialog(page)).toContainText(/Required.*Must be a duration with its unit/);
  await dialog(page).getByLabel('Poll every').fill('100ms');
  await dialog(page).getByRole('textbox', { name: 'Sorted set' }).fill('changed');
  await button(page, 'Save and preview').click();

  await expect(dialog(page)).toContainText('Going on would overwrite 1 row');
  const release = button(page, 'Insert 1 row and update 1 row, then start');
  await expect(release).toBeDisabled();
  await page.getByRole('checkbox', { name: /I have checked/ }).check();
  await expectAccessible(page);
  await release.click();
  await expect(stateOf(page)).toHaveText('Live');
  await expect(button(page, 'Show in History')).toBeVisible();

  await world.redis.save();
  await world.redis.multi().hset('cart:2', 'total', 22).zadd('changed', Date.now(), 2).exec();
  await rows(world).toEqual(['1|11', '2|22']);
  await world.redisServer.restart();
  await expect(stateOf(page)).toHaveText('Held');
  await expect(panel(page)).toContainText(/Redis restarted.*Redis is right.*MySQL is right/);
  await expectAccessible(page);
  await button(page, 'Copy MySQL to Redis…').click();
  await page.getByRole('checkbox', { name: /I have checked/ }).check();
  await button(page, 'Write 1 key').click();
  await button(page, 'Close').click();
  await expect(stateOf(page)).toHaveText('Live');
  expect(await world.redis.hget('cart:2', 'total')).toBe('22');
  await rows(world).toEqual(['1|11', '2|22']);
});

test('a release stops at what was shown, a lagging engine says so, and closing the workspace asks', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedCarts(world);
  await world.query('UPDATE carts SET total = 9; INSERT INTO carts VALUES (2, 20)');
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await openWorkspace({ carts: { ...CARTS, sync: { feed: 'keyspace' } } });
  await openSync(page);
  await button(page, 'Start…').click();
  await page.getByRole('checkbox', { name: /I have checked/ }).check();
  await world.query('UPDATE carts SET total = 19 WHERE id = 2');
  await button(page, 'Update 1 row, then start').click();
  await expect(panel(page)).toContainText('1 record changed after your preview');
  await rows(world).toEqual(['1|9', '2|19']);

  await button(page, 'Review and release…').click();
  await page.getByRole('checkbox', { name: /I have checked/ }).check();
  await page.getByRole('checkbox', { name: /Records keep changing/ }).check();
  await world.query('INSERT INTO carts VALUES (3, 29)');
  await world.redis.hset('cart:3', 'total', 30);
  await button(page, 'Update 2 rows, then start').click();
  await expect(stateOf(page)).toHaveText('Live');
  await rows(world).toEqual(['1|10', '2|20', '3|30']);

  const application = await world.connectSql();
  await application.query('BEGIN; SELECT * FROM carts WHERE id = 1 FOR UPDATE');
  await world.redis.multi().hset('cart:1', 'total', 11).hset('cart:4', 'total', 'lots').exec();
  await expect(stateOf(page)).toHaveText('Behind');
  await expect(page.getByRole('navigation')).toContainText('1 behind');
  await application.query('COMMIT');

  const close = async () => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('option', { name: 'Close the workspace' }).click();
  };
  await close();
  await button(page, 'Keep running').click();
  await expect(stateOf(page)).toHaveText('Live');
  await close();
  await button(page, 'Stop and go on').click();
  await expect(page.getByRole('navigation')).toHaveCount(0);
});

test('set-up asks about counts that start again, and a parked count offers its ways out', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT)');
  await world.query('INSERT INTO carts VALUES ?', [[1, 2, 3, 4, 5].map((id) => [id, 5000])]);
  await world.redis.hset('cart:5', 'total', 5000);
  await openWorkspace({ carts: { ...CARTS, onRestart: 'add', sync: { feed: 'keyspace', deletes: true } } });
  await openSync(page);
  await button(page, 'More for this engine').click();
  await page.getByRole('menuitem', { name: 'Engine settings…' }).click();
  await expect(page.getByRole('radio', { name: /Go on from 5,001/ })).toBeChecked();
  await page.getByRole('radio', { name: 'Keep 5,000 and ask me' }).check();
  await button(page, 'Save and preview').click();
  await button(page, 'Start engine').click();
  await expect(stateOf(page)).toHaveText(/^Live/);

  for (const id of [1, 2, 3, 4]) await world.redis.hincrby(`cart:${id}`, 'total', 1);
  await expect(panel(page)).toContainText('4 keys may have started again from zero');
  await button(page, 'Show').click();
  const way = (name) => page.getByRole('region', { name, exact: true });
  await page.getByRole('row', { name: /cart:1/ }).click();
  await expectAccessible(page);
  await button(way('Redis is right'), 'This record').click();
  await expect(panel(page)).toContainText('3 keys may have');
  await page.getByRole('row', { name: /cart:2/ }).click();
  await button(way('MySQL is right'), 'This record').click();
  await button(page, 'Write 1 key').click();
  await button(page, 'Close').click();
  await button(way('Add the two'), 'All 2…').click();
  await button(page, 'Choose for 2 records').click();
  await rows(world).toEqual(['1|1', '2|5000', '3|5001', '4|5001', '5|5000']);
  await expect(page.getByText('Nothing is parked')).toBeVisible();

  await world.redis.multi().client('KILL', 'TYPE', 'pubsub').del('cart:4', 'cart:5').exec();
  await expect(panel(page)).toContainText('2 rows lost their keys');
  await button(page, 'Review the rows…').click();
  await expect(dialog(page)).toContainText('cart:5');
  await button(page, 'Delete 2 rows').click();
  await button(page, 'Close').click();
  await rows(world).toEqual(['1|1', '2|5000', '3|5001']);
  await expect(page.getByText('Nothing is parked')).toBeVisible();
});

test('schedule: counters are shown by day, and flushed at start and on request', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.query(
    'CREATE TABLE visits (day DATE PRIMARY KEY, guests INT NOT NULL DEFAULT 0, total INT NOT NULL DEFAULT 0)',
  );
  // A zone in which it is about noon, so that the day cannot end during the test.
  const offset = 12 - new Date().getUTCHours();
  const timezone = `Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset)}`;
  const today = new Date(Date.now() + offset * 3_600_000).toISOString().slice(0, 10);
  await world.redis.hset('visits:2020-01-30', { guests: 4, total: 10 });
  await openWorkspace({ visits: { table: 'visits', key: 'visits:{day}', truth: 'redis', timezone } });
  await openSync(page);
  await button(page, 'Set up an engine').click();
  await page.getByRole('radio', { name: /^Schedule/ }).check();
  await choose(page, 'What the fields hold', /^Running totals/);
  await button(page, 'Save and preview').click();
  await button(page, 'Start engine').click();
  await expect(stateOf(page, 'visits')).toHaveText('Live');
  await expect(panel(page, 'visits')).toContainText(/Next run\s*in 1[12] hr/);

  await world.redis.hset(`visits:${today}`, 'total', 3);
  const line = (day) => page.getByRole('row', { name: `visits:${day}` });
  await expect(line('2020-01-30')).toHaveText(/Saved441010$/);
  await expect(line(today)).toHaveText(/Not due yet––3–$/);
  await expectAccessible(page);
  await button(page, 'Run now').click();
  await expect(line(today)).toContainText('Saved');
  await rows(world, 'SELECT * FROM visits ORDER BY day').toEqual(['2020-01-30|4|10', `${today}|0|3`]);
});

test('a mapping is synced by hand, and the feeds that fill Redis are set up without YAML', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.query(
    'CREATE TABLE carts (id INT PRIMARY KEY, total INT, version BIGINT, INDEX (version)); INSERT INTO carts VALUES (1, 10, 1)',
  );
  await openWorkspace({ carts: { ...CARTS, truth: 'sql', coverage: 'full' } });
  await openSync(page);
  await button(page, 'Sync by hand').click();
  await page.getByRole('menuitem', { name: /to Redis/ }).click();
  await button(page, 'Write 1 key').click();
  await button(page, 'Close').click();
  expect(await world.redis.hget('cart:1', 'total')).toBe('10');

  await button(page, 'Set up an engine').click();
  await page.getByRole('radio', { name: /^Kafka/ }).check();
  await dialog(page).getByLabel('Brokers').fill('no port');
  await button(page, 'Save and preview').click();
  await expect(dialog(page)).toContainText('Must be host:port');

  for (const [feed, total] of [
    [/^Polling/, 11],
    [/^Binary log/, 12],
  ]) {
    await page.getByRole('radio', { name: feed }).check();
    await expect(dialog(page)).toContainText('creates and rewrites a key for every row');
    if (total === 11) await choose(page, 'Column that grows', 'version');
    await button(page, 'Save and preview').click();
    await button(page, 'Start engine').click();
    await expect(stateOf(page)).toHaveText('Live');
    await world.query('UPDATE carts SET total = ?, version = ?', [total, total]);
    await expect.poll(() => world.redis.hget('cart:1', 'total')).toBe(String(total));
    await button(page, 'More for this engine').click();
    await page.getByRole('menuitem', { name: total === 11 ? 'Engine settings…' : 'Remove the engine…' }).click();
  }
  await button(page, 'Remove engine').click();
  await expect(page.getByText('carts has no engine')).toBeVisible();
});

test('a view is offered only a schedule', async ({ page, world, openWorkspace }) => {
  await seedCarts(world);
  await world.query('CREATE VIEW open_carts AS SELECT * FROM carts');
  await openWorkspace({ carts: { ...CARTS, table: 'open_carts', truth: 'sql' } });
  await openSync(page);
  await button(page, 'Set up an engine').click();
  await expect(page.getByRole('radio', { name: /^Binary log.*open_carts is a view/ })).toBeDisabled();
  await expect(page.getByRole('radio', { disabled: true })).toHaveCount(5);
  await expect(page.getByRole('radio', { name: /^Schedule/ })).toBeChecked();
});

test.describe('on a replica', () => {
  test.use({ worldOptions: { sqlArgs: [] } });

  test('an engine starts only once that is allowed, and its repairs leave the findings', async ({
    page,
    world,
    openWorkspace,
  }) => {
    await seedCarts(world);
    const [{ version }] = await world.query('SELECT VERSION() AS version');
    const [verb, word] = version.includes('MariaDB') ? ['MASTER', 'MASTER'] : ['REPLICATION SOURCE', 'SOURCE'];
    await world.query(`CHANGE ${verb} TO ${word}_HOST = '127.0.0.1', ${word}_PORT = ${await freePort()}`);
    await openWorkspace({ carts: { ...CARTS, sync: { feed: 'schedule', every: '1h' } } });
    await openSync(page);
    await expect(page.getByRole('img', { name: '1 drifted' })).toBeVisible();

    await button(page, 'Start…').click();
    await expect(dialog(page)).toContainText('cart:2');
    await expect(button(page, 'Start engine')).toBeDisabled();
    await dialog(page)
      .getByRole('checkbox', { name: /two primaries/ })
      .check();
    await button(page, 'Start engine').click();
    await expect(stateOf(page)).toHaveText('Live');
    await button(page, 'Run now').click();
    await rows(world).toEqual(['1|10', '2|20']);
    await expect(page.getByRole('img', { name: 'no drift' })).toBeVisible();
  });
});

import { expect } from 'vitest';
import { describeFeed } from '../../../testing/feed-suite.ts';
import { createStock, mirrorOf, openMirror } from '../../../testing/mirror.ts';
import { onlyOnMysql, test } from '../../../testing/test.ts';
import { checkEngine } from '../preflight.ts';

describeFeed({
  name: 'poll',
  truth: 'sql',
  deletes: 'never',
  prepare: () => ({ sync: { feed: 'poll', column: 'updated_at', every: '200ms', overlap: '1m' } }),
});

const polled = (world, sync, settings) =>
  openMirror(world, { stock: mirrorOf('stock', { feed: 'poll', column: 'at', every: '50ms', ...sync }, settings) });

onlyOnMysql(test)(
  'a group of equal values larger than a page is read whole, and again while it is inside the overlap',
  async ({ world }) => {
    await createStock(world, 'stock', 2300, 'at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, INDEX (at)');
    const { start, inStep } = await polled(world, { every: '300ms', overlap: '10m' });
    await start();
    await world.query('UPDATE stock SET stock = 1; UPDATE stock SET at = at - INTERVAL id % 3 SECOND WHERE id > 2200');
    await inStep();
  },
);

onlyOnMysql(test)('a row dated in the future hides no later change', async ({ world }) => {
  await createStock(world, 'stock', 3, 'at DATETIME(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6)');
  const { start, inStep } = await polled(world);
  await start();
  await world.query("UPDATE stock SET stock = 1, at = '2037-01-01' WHERE id = 1");
  await inStep();
  await world.query('UPDATE stock SET stock = 2 WHERE id = 2');
  await inStep();
});

test('on a counter, a row that commits after a higher one is not missed', async ({ world }) => {
  await createStock(world, 'stock', 3, 'at BIGINT AUTO_INCREMENT UNIQUE');
  const { start, inStep } = await polled(world, { overlap: '10m' });
  await start();
  const slow = await world.connectSql();
  await slow.query('BEGIN; INSERT INTO stock (id, stock) VALUES (4, 4)');
  await world.query('INSERT INTO stock (id, stock) VALUES (5, 5)');
  await inStep();
  await slow.query('COMMIT');
  await inStep();
});

onlyOnMysql(test)('a row that leaves the filter loses its key, without a pass', async ({ world }) => {
  await createStock(world, 'stock', 3, 'at DATETIME NOT NULL DEFAULT NOW() ON UPDATE NOW()');
  const { start, plantCanary } = await polled(world, {}, { where: 'stock > 0' });
  await start();
  const noPassRan = await plantCanary();
  await world.query('UPDATE stock SET stock = 0 WHERE id = 2');
  await expect.poll(() => world.redis.exists('stock:2')).toBe(0);
  expect(await noPassRan()).toBe(true);
});

test('the occasional full pass finds deleted rows', async ({ world }) => {
  await createStock(world, 'stock', 3, "at DATETIME DEFAULT '2020-01-01'");
  const { start, inStep } = await polled(world, { fullPassEvery: '1s' });
  await start();
  await world.query('DELETE FROM stock WHERE id = 2');
  await inStep();
});

test('preflight refuses a column that cannot grow, and its statements mend one that can', async ({ world }) => {
  await createStock(world, 'stock', 0, 'at DATETIME(3), name TEXT');
  const unmet = async (column) => {
    const { workspace } = await polled(world, { column });
    return (await checkEngine(workspace, 'stock')).filter(({ status }) => status !== 'passed');
  };
  expect(await unmet('name')).toMatchObject([{ status: 'failed', title: 'name cannot be polled' }]);

  const warnings = await unmet('at');
  expect(warnings.map(({ status }) => status)).toEqual(['warning', 'warning']);
  for (const { fix } of warnings) await world.query(fix);
  expect(await unmet('at')).toEqual([]);
});

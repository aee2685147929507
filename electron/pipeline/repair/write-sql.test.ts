import { expect } from 'vitest';
import { lines, linesBecome, openIn, startEngine } from '../../testing/engines.ts';
import { applied, reconciling, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

const CARTS = { table: 'carts', key: 'cart:{user_id}', truth: 'redis', coverage: 'full', ignore: ['note'] };
const ITEMS = 'SELECT user_id, items FROM carts ORDER BY user_id';

async function createCarts(world) {
  await world.query(`CREATE TABLE users (id INT PRIMARY KEY, points INT);
    CREATE TABLE carts (user_id INT PRIMARY KEY, items INT, code INT UNIQUE, note INT, FOREIGN KEY (user_id) REFERENCES users (id));
    CREATE TABLE gifts (cart INT, FOREIGN KEY (cart) REFERENCES carts (user_id));
    INSERT INTO users (id) VALUES (1), (2), (3), (8), (9); INSERT INTO carts (user_id, items) VALUES (1, 1), (2, 1), (3, 1);
    INSERT INTO gifts VALUES (3)`);
}

const lockWaits = async (world) => (await lines(world, "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'"))[0];

test('a row whose parent, unique value or child is locked is skipped without a wait', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await createCarts(world);
  await world.redis
    .multi([1, 2, 8, 9].map((id) => ['hset', `cart:${id}`, 'items', 2]))
    .hset('cart:2', 'code', 7)
    .exec();
  const application = await world.connectSql();
  await application.query(`BEGIN; UPDATE users SET points = 1 WHERE id = 9; DELETE FROM gifts;
    INSERT INTO users (id) VALUES (5); INSERT INTO carts (user_id, code) VALUES (5, 7)`);
  const waits = await lockWaits(world);

  const { reasons } = await applied(reconciling(await openIn(world, { carts: CARTS }), { deletes: true }));
  expect(Object.keys(reasons).sort()).toEqual(['cart:2', 'cart:3', 'cart:9']);
  expect(new Set(Object.values(reasons).map(String))).toEqual(new Set(['Another transaction is writing its row.']));
  expect(await lines(world, ITEMS)).toEqual(['1|2', '2|1', '3|1', '8|2']);
  expect(await lockWaits(world)).toBe(waits);
});

test('an engine behind a locked parent saves the other records, and never deadlocks the application', async ({
  world,
  open,
}) => {
  await createCarts(world);
  await startEngine(
    await open({ carts: { ...CARTS, sync: { feed: 'timestamps', zset: 'z', every: '20ms' } } }),
    'carts',
  );
  const application = await world.connectSql();
  await application.query('BEGIN; UPDATE users SET points = 1 WHERE id = 9');
  const write = (id) => [
    ['hset', `cart:${id}`, 'items', 2],
    ['zadd', 'z', Date.now(), id],
  ];
  await world.redis.multi([1, 2, 3, 9].flatMap(write)).exec();
  await linesBecome(world, ['1|2', '2|2', '3|2'], ITEMS);
  await application.query('UPDATE carts SET note = 1 WHERE user_id = 2; COMMIT');
  await linesBecome(world, ['1|2', '2|2', '3|2', '9|2'], ITEMS);
});

test('rows are written, and taken back, where the server logs statements', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--binlog-format=STATEMENT'] });
  expect(await lines(world, 'SELECT @@log_bin, @@binlog_format')).toEqual(['1|STATEMENT']);
  await createCarts(world);
  await world.redis.multi([1, 3, 9].map((id) => ['hset', `cart:${id}`, 'items', 2])).exec();
  const workspace = await openIn(world, { carts: CARTS });
  const { run } = await applied(reconciling(workspace, { deletes: true }));
  expect(await lines(world, ITEMS)).toEqual(['1|2', '3|2', '9|2']);
  await applied(undoing(workspace, run));
  expect(await lines(world, ITEMS)).toEqual(['1|1', '2|1', '3|1']);
});

import { expect } from 'vitest';
import {
  addProducts,
  applied,
  compare,
  copying,
  PRODUCTS,
  reconciling,
  rowsOf,
  undoing,
} from '../../testing/records.ts';
import { onlyOnMysql, test } from '../../testing/test.ts';

const SAVED = { ...PRODUCTS, truth: 'redis', coverage: 'full' };

const EVERY_TYPE = [
  ['BIGINT UNSIGNED', '18446744073709551615', '0'],
  ['INT(5) ZEROFILL', '7', '8'],
  ['DECIMAL(40,10)', '-123456789012345678901234567890.0000000001', '0.5'],
  ['FLOAT', '16777216', '3.14'],
  ['DOUBLE', '1e300', '0.1'],
  ['BIT(64)', "b'1000000000000000000000000000000000000000000000000000000000000001'", "b'1'"],
  ['YEAR', '2026', '1999'],
  ['DATETIME(6)', "'1000-01-01 00:00:00.000001'", "'9999-12-31 23:59:59'"],
  ['TIMESTAMP(3) NULL', "'2026-01-31 09:00:00.120'", "'2001-02-03 04:05:06'"],
  ['DATE', "'2026-01-31'", "'1969-12-31'"],
  ['TIME(2)', "'-838:59:58.50'", "'00:00:00'"],
  ['VARCHAR(20) CHARACTER SET utf8mb4', "'한😀''\\\\\\0 '", "''"],
  ['VARCHAR(20) CHARACTER SET latin1', "'zoë'", "'a'"],
  ["ENUM('1','b')", "'1'", "'b'"],
  ["SET('a','b')", "'a,b'", "'b'"],
  ['JSON', `'{"n": 9007199254740993, "s": "é"}'`, "'[]'"],
  ['BLOB', "X'1f8bff00'", "X'00'"],
  ['BINARY(16)', "X'00112233445566778899aabbccddeeff'", "X'ff112233445566778899aabbccddee00'"],
];

onlyOnMysql(test).for(['hash', 'json'])(
  'every column type survives the way to a %s and back, and undo',
  async (layout, { world, open }) => {
    const values = (column) => EVERY_TYPE.map((type) => type[column]);
    await world.query(`CREATE TABLE t (id INT PRIMARY KEY, ${values(0).map((type, n) => `c${n} ${type}`)});
    INSERT INTO t VALUES (1, ${values(1)}), (2, ${values(2)}), (3, ${values(1)}), (4, ${values(2)}), (5, ${values(0).map((_, n) => (n ? 'NULL' : 1))})`);
    const snapshot = () => rowsOf(world, `SELECT ${values(0).map((_, n) => `HEX(CONCAT(c${n}))`)} FROM t ORDER BY id`);
    const original = await snapshot();
    const mapping = { table: 't', key: 't:{id}', layout, coverage: 'full', timezone: 'Asia/Seoul' };
    await applied(copying(await open({ t: { ...mapping, truth: 'sql' } }), 'redis'));

    await world.query(
      `DELETE FROM t WHERE id IN (3, 4); REPLACE INTO t VALUES (1, ${values(2)}), (2, ${values(1)}), (5, ${values(1)}), (6, ${values(1)})`,
    );
    const scrambled = await snapshot();
    const workspace = await open({ t: { ...mapping, truth: 'redis' } });
    const { run, ...outcome } = await applied(reconciling(workspace, { deletes: true }));
    expect(outcome).toMatchObject({ applied: 6, reasons: {} });
    const unspaced = (rows) => rows.map((row) => row.replaceAll('3A20', '3A').replaceAll('2C20', '2C'));
    expect(unspaced(await snapshot())).toEqual(unspaced(original));
    expect((await compare(workspace)).findings).toEqual([]);
    expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 6, reasons: {} });
    expect(await snapshot()).toEqual(scrambled);
  },
);

onlyOnMysql(test)(
  'a value that its column cannot hold fails alone, and nothing is cut or rounded',
  async ({ world, open }) => {
    await world.query(`CREATE TABLE t (id TINYINT PRIMARY KEY, v VARCHAR(3), c CHAR(3), l VARCHAR(3) CHARACTER SET latin1,
    e ENUM('a'), n TINYINT CHECK (n <> 13), u INT UNIQUE, b BINARY(3))`);
    const bad = [
      { v: 'long' },
      { v: 'abc ' },
      { c: 'a ' },
      { l: '한' },
      { e: 'A' },
      { n: 300 },
      { n: 13 },
      { n: '1.5' },
      { u: 1 },
      { b: 'a' },
      { id: 1 },
    ];
    await world.query('INSERT INTO t (id, u) VALUES (100, 1)');
    for (const [index, fields] of bad.entries()) await world.redis.hset(`t:${index + 2}`, fields);
    await world.redis.pipeline().hset('t:1', 'v', 'ok').hset('t:999', 'v', 'ok').exec();
    const outcome = await applied(reconciling(await open({ t: { table: 't', key: 't:{id}', truth: 'redis' } })));
    expect(outcome).toMatchObject({ applied: 1, failed: bad.length + 1 });
    expect(outcome.reasons['t:4']).toBe('c (char(3)) cannot hold this value exactly: it would become "a".');
    expect(await rowsOf(world, 'SELECT id, v FROM t ORDER BY id')).toEqual(['1|ok', '100|null']);
  },
);

onlyOnMysql(test)('a value that is no label of its ENUM or SET is known in the preview', async ({ world, open }) => {
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a', 'it''s, é'), s SET('x', 'y'),
    odd ENUM('😀', 'a\\\\b')) CHARSET utf8mb4`);
  const records = [{ e: 'b' }, { e: '1' }, { s: 'x,z' }, { e: "it's, é", s: 'y,x', odd: '😀' }, { s: '', odd: 'a\\b' }];
  for (const [index, fields] of records.entries()) await world.redis.hset(`t:${index}`, fields);
  const plan = await reconciling(await open({ t: { table: 't', key: 't:{id}', truth: 'redis' } }));
  expect([plan.changes.length, plan.problemCounts.failed]).toEqual([2, 3]);
  const outcome = await applied(plan);
  expect(outcome).toMatchObject({ applied: 2, failed: 3 });
  expect(outcome.reasons['t:2']).toBe(`s (set('x','y')) cannot hold "x,z": it is not among the column's labels.`);
});

test('SQL data is removed only on request', async ({ world, open }) => {
  await addProducts(world, 2);
  await world.redis.pipeline().del('product:1').hdel('product:2', 'name').hset('product:2', 'stock', 1).exec();
  const workspace = await open({ products: SAVED });
  for (const planning of [() => reconciling(workspace), () => copying(workspace, 'sql')]) {
    expect((await applied(planning())).reasons['product:2']).toMatch(/name is absent in Redis/);
    expect(await rowsOf(world, 'SELECT name, stock FROM products')).toEqual(['lamp 1|5', 'lamp 2|1']);
  }
  await applied(reconciling(workspace, { deletes: true }));
  expect(await rowsOf(world, 'SELECT name, stock FROM products')).toEqual(['null|1']);
});

test('a row or record that changed after the preview is left, and so is one that changed before undo', async ({
  world,
  open,
}) => {
  await addProducts(world, 5);
  for (const id of [1, 2, 3, 4, 6]) await world.redis.hset(`product:${id}`, 'stock', 0);
  await world.redis.del('product:5');
  const workspace = await open({ products: SAVED });
  const plan = await reconciling(workspace, { deletes: true });
  await world.query('UPDATE products SET stock = 11 WHERE id = 1; INSERT INTO products (id, stock) VALUES (6, 66)');
  await world.redis.pipeline().hset('product:2', 'stock', 22).hset('product:5', 'stock', 5).exec();
  const application = await world.connectSql();
  await application.query('BEGIN; UPDATE products SET stock = 33 WHERE id = 3');
  const { run, ...outcome } = await applied(plan);
  await application.query('COMMIT');
  expect(outcome).toMatchObject({ applied: 1, skipped: 5 });

  const undo = await undoing(workspace, run);
  await world.query('UPDATE products SET stock = 44 WHERE id = 4 AND stock = 0');
  expect(await applied(undo)).toMatchObject({ applied: 0, skipped: 1 });
  expect(await rowsOf(world, 'SELECT stock FROM products ORDER BY id')).toEqual(['11', '5', '33', '44', '5', '66']);
});

onlyOnMysql(test)(
  'an insert takes defaults and writes no generated column; undoing a delete restores unmapped columns',
  async ({ world, open }) => {
    await world.query(`CREATE TABLE carts (serial INT AUTO_INCREMENT PRIMARY KEY, user INT UNIQUE, items INT, note VARCHAR(9) DEFAULT 'new',
    twice INT AS (items * 2) STORED, touched TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP);
    INSERT INTO carts (serial, user, items, note, touched) VALUES (40, 1, 1, 'kept', '2020-01-01')`);
    const before = await rowsOf(world, 'SELECT * FROM carts');
    await world.redis.hset('cart:2', { items: 3, twice: 99 });
    const workspace = await open({ carts: { ...SAVED, table: 'carts', key: 'cart:{user}', ignore: ['note'] } });
    const { run } = await applied(reconciling(workspace, { deletes: true }));
    expect(await rowsOf(world, 'SELECT user, note, twice FROM carts')).toEqual(['2|new|6']);
    expect((await compare(workspace)).findings).toEqual([]);
    await applied(undoing(workspace, run));
    expect(await rowsOf(world, 'SELECT * FROM carts')).toEqual(before);
  },
);

test('a cascade needs force even if it appears after the preview, and triggers are named', async ({ world, open }) => {
  await addProducts(world, 1, { cached: false });
  await world.query(
    `CREATE TABLE reviews (product BIGINT, FOREIGN KEY (product) REFERENCES products (id) ON DELETE SET NULL)`,
  );
  await world.query(
    world.dialect === 'mysql'
      ? 'CREATE TRIGGER audit AFTER DELETE ON products FOR EACH ROW SET @gone = OLD.id'
      : `CREATE FUNCTION idle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN OLD; END';
         CREATE TRIGGER audit AFTER DELETE ON products FOR EACH ROW EXECUTE FUNCTION idle()`,
  );
  const workspace = await open({ products: SAVED });
  const early = await reconciling(workspace, { deletes: true });
  expect(early.summary).toMatchObject({ needsForce: [], warnings: [expect.stringMatching(/beyond undo: audit/)] });
  await world.query('INSERT INTO reviews VALUES (1)');
  expect((await applied(early)).reasons['product:1']).toMatch(/cascade to rows of reviews/);
  await expect(applied(reconciling(workspace, { deletes: true }))).rejects.toThrow(/reviews/);
  expect(await applied(reconciling(workspace, { deletes: true }), { force: true })).toMatchObject({ applied: 1 });
});

test('a total never goes down, and pending amounts are never copied over one', async ({ world, open }) => {
  await world.query(
    "CREATE TABLE visits (day DATE PRIMARY KEY, guests INT, total INT); INSERT INTO visits VALUES ('2026-01-30', 5, 9), ('2026-01-31', 5, 9)",
  );
  await world.redis.pipeline().hset('v:2026-01-30', 'total', 10).hset('v:2026-01-31', { guests: 6, total: 2 }).exec();
  const visits = { ...SAVED, table: 'visits', key: 'v:{day}' };
  const draining = await open({ visits: { ...visits, counters: 'drain' } });
  expect((await compare(draining)).findings).toEqual([]);
  await expect(copying(draining, 'sql')).rejects.toThrow(/drains counters/);
  const { reasons } = await applied(
    reconciling(await open({ visits: { ...visits, counters: 'total' } }), { deletes: true }),
  );
  expect(reasons['v:2026-01-31']).toMatch(/total is below/);
  expect(await rowsOf(world, 'SELECT guests, total FROM visits ORDER BY day')).toEqual(['5|10', '6|9']);
});

onlyOnMysql(test)(
  'views, tables without transactions and columns with two writers are never written',
  async ({ world, open }) => {
    await addProducts(world, 1);
    await world.query(
      'CREATE VIEW shown AS SELECT * FROM products; CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM',
    );
    await expect(reconciling(await open({ p: { ...SAVED, table: 'shown' } }))).rejects.toThrow(/view shown/);
    await expect(reconciling(await open({ p: { ...SAVED, table: 'old' } }))).rejects.toThrow(/no transactions/);
    const stock = { ...SAVED, key: 'stock:{id}', layout: 'string', value: 'stock' };
    await expect(reconciling(await open({ products: SAVED, stock }))).rejects.toThrow(/both write products.stock/);
  },
);

import { expect } from 'vitest';
import { openIn } from '../../../testing/engines.ts';
import {
  addProducts,
  applied,
  compare,
  copying,
  PRODUCTS,
  reconciling,
  rowsOf,
  undoing,
} from '../../../testing/records.ts';
import { postgresTest as test } from '../../../testing/test.ts';
import { bindMapping } from '../../../workspace/mappings.ts';
import { describeTable, listTables } from '../catalog.ts';
import { GrowingColumn } from '../growing-column.ts';
import { isLockInUse, NamedLock } from '../named-lock.ts';
import { serverZone } from '../server-facts.ts';

const SAVED = { ...PRODUCTS, truth: 'redis', coverage: 'full' };

/** Settings for a role of this world's own, after `grants`, in which `$role` stands for it. */
async function asRole(world, grants: string) {
  const role = `user_${world.database}`;
  await world.query(`CREATE ROLE ${role} LOGIN; ${grants.replaceAll('$role', role)}`);
  return { sql: world.sqlUrl.replace('postgres@', `${role}@`) };
}

const EVERY_TYPE = [
  ['bigint', '-9223372036854775808', '0'],
  ['numeric', '123456789012345678901234567890.0000000001', "'NaN'"],
  ['price', '9.90', '0.5'],
  ['real', '3.14', "'-Infinity'"],
  ['double precision', '1e300', '0.1'],
  ['boolean', 'true', 'false'],
  ['timestamp', "'1000-01-01 00:00:00.000001'", "'infinity'"],
  ['timestamptz', "'2026-01-31 09:00:00.123456+05:30'", "'-infinity'"],
  ['timestamptz(0)', "'1969-12-31 23:59:59Z'", "'2100-01-01Z'"],
  ['date', "'2026-01-31'", "'infinity'"],
  ['time(2)', "'23:59:58.5'", "'00:00'"],
  ['interval', "'1 year 2 days 03:00:00.5'", "'-1 day'"],
  ['varchar(20)', "'한😀''\\ '", "''"],
  ['char(4)', "'ab'", "'abcd'"],
  ['mood', "'sad'", "'ok'"],
  ['jsonb', `'{"n": 9007199254740993, "s": "é"}'`, "'[]'"],
  ['bytea', "'\\x1f8bff00'", "'\\x00'"],
  ['uuid', "'00112233-4455-6677-8899-aabbccddeeff'", "'ff112233-4455-6677-8899-aabbccddee00'"],
  ['text[]', `'{a,"b,c",NULL}'`, "'{}'"],
  ['inet', "'10.0.0.1'", "'::1'"],
  ['bit(3)', "'101'", "'000'"],
];

test.for(['hash', 'json'])(
  'every type survives the way to a %s and back, and undo',
  async (layout, { world, open }) => {
    const values = (column) => EVERY_TYPE.map((type) => type[column]);
    await world.query(`CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN price AS numeric(10,2);
    ALTER DATABASE ${world.database} SET DateStyle = 'German'; ALTER DATABASE ${world.database} SET TimeZone = 'Asia/Seoul';
    CREATE TABLE t (id int PRIMARY KEY, ${values(0).map((type, n) => `c${n} ${type}`)});
    INSERT INTO t VALUES (1, ${values(1)}), (2, ${values(2)}), (3, ${values(1)}), (4, ${values(2)})`);
    const snapshot = () => rowsOf(world, 'SELECT t::text FROM t ORDER BY id');
    const original = await snapshot();
    const mapping = { table: 't', key: 't:{id}', layout, coverage: 'full' };
    await applied(copying(await open({ t: { ...mapping, truth: 'sql' } }), 'redis'));

    await world.query(
      `TRUNCATE t; INSERT INTO t VALUES (1, ${values(2)}), (2, ${values(1)}), (5, ${values(1)}), (6, ${values(2)})`,
    );
    const scrambled = await snapshot();
    const workspace = await open({ t: { ...mapping, truth: 'redis' } });
    expect(await serverZone(workspace.sql)).toBe('Asia/Seoul');
    const { run, ...outcome } = await applied(reconciling(workspace, { deletes: true }));
    expect([outcome.reasons, await snapshot()]).toEqual([{}, original]);
    expect((await compare(workspace)).findings).toEqual([]);
    expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 6, reasons: {} });
    expect(await snapshot()).toEqual(scrambled);
  },
);

test('a value that its column cannot hold fails alone, and nothing is cut or rounded', async ({ world, open }) => {
  await world.query(`CREATE TABLE t (id smallint PRIMARY KEY, v varchar(3), n numeric(5,2) CHECK (n <> 13), j jsonb, d date,
    parent smallint REFERENCES t DEFERRABLE INITIALLY DEFERRED)`);
  const bad = [
    { v: 'long' },
    { v: 'abc ' },
    { v: 'a\0' },
    { n: '1.005' },
    { n: 13 },
    { j: '"\\u0000"' },
    { d: 'today' },
    { parent: 99 },
  ];
  for (const [index, fields] of bad.entries()) await world.redis.hset(`t:${index + 2}`, fields);
  await world.redis.pipeline().hset('t:1', 'v', 'ok').hset('t:99999', 'v', 'ok').exec();
  const outcome = await applied(reconciling(await open({ t: { table: 't', key: 't:{id}', truth: 'redis' } })));
  expect([outcome.applied, Object.keys(outcome.reasons).length]).toEqual([1, bad.length + 1]);
  expect(await rowsOf(world, 'SELECT id, v FROM t')).toEqual(['1|ok']);
});

test('tables are found by schema and by quoted names, and paged by a key of several columns', async ({
  world,
  open,
}) => {
  await world.query(`CREATE SCHEMA "Sales.EU"; CREATE TYPE size AS ENUM ('s', 'm', 'l');
    CREATE TABLE "Sales.EU"."Stock" (size size, "Shelf" int, "Left" int, PRIMARY KEY (size, "Shelf")) PARTITION BY HASH ("Shelf");
    CREATE TABLE part PARTITION OF "Sales.EU"."Stock" FOR VALUES WITH (MODULUS 1, REMAINDER 0);
    INSERT INTO "Sales.EU"."Stock" SELECT size, n, n FROM unnest(enum_range(NULL::size)) size, generate_series(1, 700) n;
    CREATE TABLE users (id int PRIMARY KEY)`);
  await world.redis.pipeline().hset('s:m:7', 'Left', 8).hset('s:xl:7', 'Left', 7).exec();
  const workspace = await open({ s: { table: '"Sales.EU".Stock', key: 's:{size}:{Shelf}', coverage: 'full' } });
  expect((await listTables(workspace.sql)).map(({ name }) => name)).toEqual(['users', '"Sales.EU".Stock']);
  for (const name of ['Users', 'public.users', '"users"']) {
    expect((await describeTable(workspace.sql, name)).location).toEqual({ database: 'public', table: 'users' });
  }
  const { drift } = await compare(workspace);
  expect(drift).toMatchObject({ 's:m:7': 'different Left', 's:xl:7': 'onlyRedis', 's:l:700': 'onlySql' });
  expect(Object.keys(drift)).toHaveLength(2101);
});

test('rows that a policy hides are never taken for deleted', async ({ world, open }) => {
  await addProducts(world, 2);
  const workspace = await open({ products: PRODUCTS }, await asRole(world, 'GRANT SELECT ON products TO $role'));
  const bound = await bindMapping(workspace, 'products');
  await world.query('ALTER TABLE products ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON products USING (id = 1)');
  await expect(bound.records.byIds([['2']])).rejects.toThrow(/row-level security/);
  await expect(reconciling(workspace)).rejects.toThrow(/row-level security/);
  await world.query(await workspace.sql.server.grantStatement(['SELECT'], { table: 'products' }));
  expect(await compare(workspace)).toMatchObject({ equal: 2, findings: [] });
});

test('an account that may only read repairs Redis, and takes back what a changed row outdates', async ({
  world,
  open,
}) => {
  await addProducts(world, 2, { cached: false });
  const settings = await asRole(world, 'GRANT SELECT ON products TO $role');
  const workspace = await open({ products: { ...PRODUCTS, coverage: 'full' } }, settings);
  const plan = await reconciling(workspace);
  const { byIds } = plan.table;
  plan.table.byIds = async (...args) => {
    const rows = await byIds.apply(plan.table, args);
    await world.query('UPDATE products SET stock = 6 WHERE id = 2');
    return rows;
  };
  expect(await applied(plan)).toMatchObject({ applied: 1, skipped: 1 });
  expect(await world.redis.keys('product:*')).toEqual(['product:1']);
});

test.for(['serial', 'int GENERATED ALWAYS AS IDENTITY'])(
  'a %s moves past an id that is inserted',
  async (type, { world, open }) => {
    await world.query(`CREATE TABLE products (id ${type} PRIMARY KEY, stock int)`);
    const next = async () => (await world.query('INSERT INTO products (stock) VALUES (0) RETURNING id'))[0].id;
    const workspace = await open({ products: SAVED }, await asRole(world, 'GRANT ALL ON products TO $role'));
    await world.redis.hset('product:1', 'stock', 1);
    const { reasons } = await applied(reconciling(workspace));
    await world.query(/GRANT .*/.exec(reasons['product:1'])[0]);

    for (const [id, after] of [
      [1, 2],
      [50, 51],
      [500_000, 500_001],
      [40, 500_002],
      [2 ** 31 - 1, 500_004],
    ]) {
      await world.redis.hset(`product:${id}`, 'stock', 1);
      expect(await applied(reconciling(workspace))).toMatchObject({ applied: 1 });
      expect(await next()).toBe(after);
    }
  },
);

test('a delete that a trigger turns into something else is taken back, and said to have failed', async ({
  world,
  open,
}) => {
  await addProducts(world, 1, { cached: false });
  await world.query(`CREATE FUNCTION soft() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE products SET stock = 0; RETURN NULL; END';
    CREATE TRIGGER soft BEFORE DELETE ON products FOR EACH ROW EXECUTE FUNCTION soft()`);
  const { reasons } = await applied(reconciling(await open({ products: SAVED }), { deletes: true }), { force: true });
  expect([reasons, await rowsOf(world, 'SELECT stock FROM products')]).toEqual([
    { 'product:1': expect.stringMatching(/trigger/) },
    ['5'],
  ]);
});

test('a write gives way to a lock on the table, and to a twin that is not committed', async ({ world, open }) => {
  await addProducts(world, 1);
  await world.redis.pipeline().hset('product:1', 'stock', 6).hset('product:2', 'stock', 6).exec();
  const workspace = await open({ products: SAVED });
  const application = await world.connectSql();
  for (const [held, made] of [
    ['LOCK products IN SHARE MODE', 0],
    ['INSERT INTO products (id) VALUES (2)', 1],
  ]) {
    const plan = await reconciling(workspace);
    await application.query(`BEGIN; ${held}`);
    expect(await applied(plan)).toMatchObject({ applied: made, skipped: 2 - made, failed: 0 });
    await application.query('ROLLBACK');
  }
});

test('each missing right is named with the statement that gives it', async ({ world, open }) => {
  await addProducts(world, 1);
  await world.query('REVOKE CREATE ON SCHEMA public FROM PUBLIC');
  const { sql } = await open({}, await asRole(world, 'GRANT SELECT, INSERT ON products TO $role'));
  const missing = async () =>
    sql.server.missingGrants(await describeTable(sql, 'products'), { deletes: true, state: true });
  const grants = await missing();
  expect(grants).toEqual([
    expect.stringMatching(/^GRANT UPDATE, DELETE ON/),
    expect.stringMatching(/CREATE ON SCHEMA/),
  ]);
  await world.query(grants.join(''));
  expect(await missing()).toEqual([]);
});

test('a poll starts from the highest time that is finite', async ({ world, open }) => {
  await world.query(`CREATE TABLE products (id int PRIMARY KEY, at timestamptz(3));
    INSERT INTO products VALUES (1, NULL), (2, 'infinity'), (3, to_timestamp(99.5)), (4, to_timestamp(1000))`);
  const workspace = await open({ products: PRODUCTS });
  const { table } = await bindMapping(workspace, 'products');
  const growing = new GrowingColumn(table, table.info.columns[1]);
  expect((await growing.sight()).highest).toBe('1000.000');
  await world.query(growing.stampOnUpdateStatement);
  expect((await describeTable(workspace.sql, 'products')).columns[1].stampedOnUpdate).toBe(true);
});

test('a filter cannot leave its brackets or write', async ({ world, open }) => {
  await addProducts(world, 2);
  await world.query('CREATE SEQUENCE numbers');
  const filtered = async (where) => compare(await open({ products: { ...PRODUCTS, where } }));
  for (const where of ['$$($$ = name) OR ($$)$$ = name', "E'\\'' = name) OR ('' = ''", 'true --(\n) OR (true --)\n']) {
    await expect(filtered(where)).rejects.toThrow(/one SQL expression/);
  }
  await expect(filtered("nextval('numbers') > 0")).rejects.toThrow(/read-only/);
  expect((await filtered(`'{"a": 1}'::jsonb #>> '{a}' = id::text`)).drift).toEqual({ 'product:2': 'onlyRedis' });
});

test('a named lock has one holder, and aborting ends a statement on the server', async ({ world, open }) => {
  const [{ sql }, other] = [await open(), await open()];
  const lock = new NamedLock(sql, world.database);
  expect([await lock.take(), await new NamedLock(other.sql, world.database).take()]).toEqual([true, false]);
  expect(await isLockInUse(other.sql, world.database)).toBe(true);
  await lock.release();
  expect(await isLockInUse(other.sql, world.database)).toBe(false);

  const stop = new AbortController();
  const sleeping = expect(sql.rows('SELECT pg_sleep(600)', stop.signal)).rejects.toThrow();
  const sleepers = () =>
    rowsOf(world, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()");
  await expect.poll(sleepers).toHaveLength(1);
  stop.abort();
  await sleeping;
  await expect.poll(sleepers).toHaveLength(0);
});

test('a commit that waits for a standby counts as hidden, and an open transaction does not', async ({ makeWorld }) => {
  const world = await makeWorld({
    sqlArgs: ['-c', 'synchronous_standby_names=absent', '-c', 'synchronous_commit=local'],
  });
  await addProducts(world, 1);
  const { changeLog } = (await openIn(world, {})).sql;
  const application = await world.connectSql();
  await application.query('SET synchronous_commit = on; BEGIN; DELETE FROM products');
  expect(await changeLog.awaitCommits()).toBe(true);
  application.query('COMMIT').catch(() => {});
  await expect.poll(() => changeLog.awaitCommits()).toBe(false);
});

import { expect } from 'vitest';
import { listenToRows } from '../../../pipeline/changes/row-events.ts';
import { visibleIn } from '../../../stores/sql/postgres/replication.ts';
import { createItems, ITEMS, lines, NOTIFYING, openIn, printsState, whileStopped } from '../../../testing/engines.ts';
import { describeFeed } from '../../../testing/feed-suite.ts';
import { createStock, mirrorOf, openMirror } from '../../../testing/mirror.ts';
import { servicesOf } from '../../../testing/services.ts';
import { postgresTest as test } from '../../../testing/test.ts';

const WAL = { feed: 'wal' };
const SLOTS = 'SELECT slot_name FROM pg_replication_slots WHERE database = current_database()';
const PUBLISHED = 'SELECT tablename FROM pg_publication_tables ORDER BY 1';
const CREATE = 'CREATE TABLE items (id int PRIMARY KEY, stock int)';

const world = { dialect: 'postgres' };
describeFeed({ name: 'wal', truth: 'sql', world, deletes: 'always', prepare: () => ({ sync: WAL }) });
describeFeed({
  name: 'wal (with a lasting slot)',
  truth: 'sql',
  world,
  deletes: 'always',
  prepare: ({ database }) => ({ sync: { ...WAL, slot: database } }),
});

test('engines share one slot, publish only their tables, and leave nothing behind', async ({ world }) => {
  for (const table of ['a', 'b', 'other']) await createStock(world, table, 3);
  const mirror = await openMirror(world, { a: mirrorOf('a', WAL), b: mirrorOf('b', WAL) });
  const first = await mirror.start('a');
  const noPassRan = await mirror.plantCanary('a');
  const second = await mirror.start('b');
  await world.query('UPDATE a SET id = 9 WHERE id = 1; DELETE FROM b WHERE id = 2');
  await expect.poll(() => world.redis.exists('a:1', 'b:2')).toBe(0);
  expect(await noPassRan()).toBe(true);
  await Promise.all([mirror.inStep('a'), mirror.inStep('b')]);
  await expect.poll(() => lines(world, SLOTS)).toHaveLength(1);
  expect(await lines(world, PUBLISHED)).toEqual(['a', 'b']);

  await first.stop();
  await second.stop();
  await expect.poll(() => lines(world, SLOTS)).toEqual([]);
  await expect.poll(() => lines(world, PUBLISHED)).toEqual([]);
});

test('a lasting slot resumes without a pass, lets go of the log, and is made again if it is gone', async ({
  world,
}) => {
  await createStock(world, 'items', 3);
  const slot = world.database;
  const mirror = await openMirror(world, { items: mirrorOf('items', { ...WAL, slot }) });
  const engine = await mirror.start();
  const noPassRan = await mirror.plantCanary();
  await whileStopped(engine, () => world.query('UPDATE items SET stock = 1'));
  expect(await noPassRan()).toBe(true);
  await mirror.inStep();

  const [{ end }] = await world.query('CREATE TABLE other AS SELECT 1; SELECT pg_current_wal_lsn() AS end');
  const ofSlot = (column) => lines(world, `SELECT ${column} FROM pg_replication_slots WHERE slot_name = '${slot}'`);
  await expect.poll(() => ofSlot(`confirmed_flush_lsn >= '${end}'`)).toEqual(['true']);

  await whileStopped(engine, async () => {
    await expect.poll(() => ofSlot('active')).toEqual(['false']);
    await world.query(`SELECT pg_drop_replication_slot('${slot}'); UPDATE items SET stock = 2`);
  });
  await mirror.inStep();
});

test('partitions are followed as their table, through a TRUNCATE and a new partition', async ({ world }) => {
  await world.query(`${CREATE} PARTITION BY RANGE (id);
    CREATE TABLE low PARTITION OF items FOR VALUES FROM (0) TO (10);
    CREATE TABLE high PARTITION OF items FOR VALUES FROM (10) TO (20);
    INSERT INTO items VALUES (1, 5), (2, 5), (11, 5)`);
  const mirror = await openMirror(world, { items: mirrorOf('items', WAL) });
  await mirror.start();
  for (const change of [
    'UPDATE items SET id = 12 WHERE id = 1',
    'TRUNCATE low',
    'CREATE TABLE top PARTITION OF items DEFAULT; INSERT INTO items VALUES (30, 1)',
  ]) {
    await world.query(change);
    await mirror.inStep();
  }
});

test('a rewrite and a table that is made anew are noticed, though the log says nothing', async ({ world }) => {
  await createStock(world, 'items', 3);
  const mirror = await openMirror(world, { items: mirrorOf('items', WAL) });
  await mirror.start();
  await world.query('ALTER TABLE items ALTER stock TYPE int USING stock + 1');
  await mirror.inStep();
  await world.query(`DROP TABLE items; ${CREATE}; INSERT INTO items SELECT id, 0 FROM generate_series(1, 3) id`);
  await mirror.inStep();
  await mirror.engine().reaches('live');
  await world.query('UPDATE items SET stock = 8');
  await mirror.inStep();
});

test.for([
  'CREATE TABLE items (id int NOT NULL UNIQUE, stock int)',
  'CREATE TABLE items (id int NOT NULL UNIQUE, n serial PRIMARY KEY DEFERRABLE, stock int)',
  `${CREATE}; ALTER TABLE items REPLICA IDENTITY NOTHING`,
])('a table whose updates publishing would break is refused: %s', async (create, { world }) => {
  await world.query(`${create}; INSERT INTO items (id, stock) VALUES (1, 1)`);
  const { sources } = servicesOf(await openIn(world, { items: mirrorOf('items', WAL) }));
  await expect(listenToRows(sources, ['items'], {})).rejects.toThrow('ALTER TABLE public.items REPLICA IDENTITY FULL;');
  await world.query('UPDATE items SET stock = 2');
});

test('a full identity with a generated column is published without stopping updates', async ({ world }) => {
  await createStock(world, 'items', 1, 'twice int GENERATED ALWAYS AS (stock * 2) STORED');
  await world.query('ALTER TABLE items REPLICA IDENTITY FULL');
  const mirror = await openMirror(world, { items: mirrorOf('items', WAL) });
  await mirror.start();
  await world.query('UPDATE items SET stock = 7');
  await mirror.inStep();
});

test('doctor names each missing setting and right, with its statement', async ({ makeWorld }) => {
  const world = await makeWorld({
    sqlArgs: ['--wal_level=replica', '--synchronous_standby_names=*', '--synchronous_commit=local'],
  });
  await world.query(`${CREATE}; CREATE ROLE viewer LOGIN; GRANT SELECT ON items TO viewer`);
  const sql = world.sqlUrl.replace('postgres@', 'viewer@');
  await world.writeConfig({ items: mirrorOf('items', { ...WAL, slot: 'items' }) }, { sql });
  const { stdout } = await world.keyrow(['doctor']);
  for (const fix of [
    'SET wal_level = logical',
    'ALTER ROLE viewer REPLICATION',
    'SET synchronous_standby_names',
    'SET max_slot_wal_keep_size',
    'CREATE PUBLICATION keyrow_items_',
  ]) {
    expect(stdout).toContain(fix);
  }
});

test('a commit that is logged but still hidden is not read too early', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--synchronous_standby_names=absent', '--synchronous_commit=local'] });
  await createStock(world, 'items', 1);
  const mirror = await openMirror(world, { items: mirrorOf('items', WAL) });
  await mirror.start();
  const application = await world.connectSql();
  await application.query('SET synchronous_commit = on');
  const committed = application.query('UPDATE items SET stock = 9');
  const waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
  await expect.poll(() => lines(world, `SELECT 1 ${waiting}`)).toEqual(['1']);
  const [{ end }] = await world.query('SELECT pg_current_wal_flush_lsn() AS end');
  await expect.poll(() => lines(world, `SELECT write_lsn >= '${end}' FROM pg_stat_replication`)).toEqual(['true']);
  await world.query(`SELECT pg_cancel_backend(pid) ${waiting}`);
  await committed;
  await mirror.inStep();
});

test('a transaction id is told from one before the wraparound', () => {
  const isVisible = visibleIn(`${2 ** 32 + 5}:${2 ** 32 + 9}:${2 ** 32 + 5}`);
  expect([2 ** 32 - 1, 5, 6, 9].map(isVisible)).toEqual([true, false, true, false]);
});

test('rows come with their values, and a large one that did not change is taken from the old row', async ({
  world,
}) => {
  await world.query(`CREATE TABLE items (id int PRIMARY KEY, live boolean, body text);
    ALTER TABLE items REPLICA IDENTITY FULL, ALTER body SET STORAGE EXTERNAL;
    INSERT INTO items VALUES (1, false, repeat('새', 5000))`);
  const { sources } = servicesOf(await openIn(world, { items: mirrorOf('items', WAL) }));
  const changes = [];
  await listenToRows(sources, ['items'], { change: (change) => changes.push(change.show()), gap() {} });
  await world.query('UPDATE items SET live = true');
  const row = (live) => Object.entries({ id: '1', live, body: '새'.repeat(5000) });
  await expect.poll(() => changes).toMatchObject([{ kind: 'update', before: row('false'), after: row('true') }]);
});

test('Watch names the cause of a stale key, over a socket, and leaves no publication', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [], redisArgs: NOTIFYING });
  await createItems(world, 2);
  const sql = `postgres://postgres@localhost:${world.sqlPort}/${world.database}?host=${world.sqlServer.folder}`;
  await world.writeConfig({ items: { ...ITEMS, truth: 'sql' } }, { sql });
  const watch = await world.startKeyrow(['watch', '--json']);
  await printsState(watch, 'live');
  await world.query('UPDATE items SET stock = 1 WHERE id = 2');
  await watch.printed(/"finding".*\n/);
  expect(watch.lines.filter(({ type }) => type === 'finding')).toMatchObject([
    { key: 'item:2', cause: 'never-invalidated' },
  ]);
  await watch.stop();
  await expect.poll(() => lines(world, PUBLISHED), { timeout: 5000 }).toEqual([]);
});

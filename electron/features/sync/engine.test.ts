import { expect } from 'vitest';
import {
  createItems,
  engineOf,
  ITEMS,
  lines,
  linesBecome,
  NOTIFYING,
  openIn,
  parkedIn,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
} from '../../testing/engines.ts';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { onlyOnMysql } from '../../testing/test.ts';
import { checkEngine } from './preflight.ts';

const KEYSPACE = saving({ feed: 'keyspace', deletes: true });
const MIRROR = { items: { ...ITEMS, truth: 'sql', coverage: 'full', sync: { feed: 'schedule', every: '1h' } } };

test('a record that cannot be written is parked with its reason, blocks no other, and is retried', async ({
  world,
  open,
}) => {
  await createItems(world, 3);
  await world.query(
    'CREATE TABLE shelves (id INT PRIMARY KEY); INSERT INTO shelves VALUES (5), (6); ALTER TABLE items ADD FOREIGN KEY (stock) REFERENCES shelves (id)',
  );
  const engine = await startEngine(await open(KEYSPACE));
  await world.redis
    .multi()
    .hset('item:1', 'stock', 'many')
    .hset('item:2', 'stock', 7)
    .hset('item:3', 'stock', 6)
    .set('item:4', 'text')
    .exec();
  await linesBecome(world, ['1|item 1|5', '2|item 2|5', '3|item 3|6']);
  await expect
    .poll(async () => (await parkedIn(engine)).sort())
    .toEqual(
      [/^item:1: .*not a number/, /^item:2: .*foreign key/, /^item:4: .*not a hash/].map((reason) =>
        expect.stringMatching(reason),
      ),
    );

  await world.redis.multi().hset('item:1', 'stock', 6).del('item:4').exec();
  await world.query('INSERT INTO shelves VALUES (7)');
  engine.retry();
  await linesBecome(world, ['1|item 1|6', '2|item 2|7', '3|item 3|6']);
  await expect.poll(() => parkedIn(engine)).toEqual([]);
});

test('a delete that would cascade is parked, naming the other table, and outlives a restart', async ({
  world,
  open,
}) => {
  await createItems(world, 1);
  await world.query(
    'CREATE TABLE reviews (item BIGINT, FOREIGN KEY (item) REFERENCES items (id) ON DELETE CASCADE); INSERT INTO reviews VALUES (1)',
  );
  const workspace = await open(KEYSPACE);
  const engine = await startEngine(workspace);
  await world.redis.del('item:1');
  await expect.poll(() => parkedIn(engine)).toEqual([expect.stringContaining('reviews')]);
  expect(await lines(world)).toHaveLength(1);

  await engine.stop();
  await workspace.saveMapping('items', saving({ feed: 'keyspace', deletes: 'cascade' }).items, 'items');
  expect(await engineOf(workspace).start({ once: true })).toBe('stopped');
  expect([await lines(world), await lines(world, 'SELECT * FROM reviews')]).toEqual([[], []]);
});

test('a row that the application has locked waits, and holds up neither the rest nor the application', async ({
  world,
  open,
}) => {
  await createItems(world, 2);
  const engine = await startEngine(await open(KEYSPACE));
  const application = await world.connectSql();
  await application.query('BEGIN; SELECT * FROM items WHERE id = 1 FOR UPDATE');
  await world.redis.multi().hset('item:1', 'stock', 1).hset('item:2', 'stock', 2).exec();
  await linesBecome(world, ['1|item 1|5', '2|item 2|2']);
  await engine.reaches('behind');
  await application.query('ROLLBACK');
  await linesBecome(world, ['1|item 1|1', '2|item 2|2']);
  await engine.reaches('live');
  expect(engine.status.parked).toBe(0);
});

test('to Redis, a flush is made up for', async ({ world, open }) => {
  await createItems(world, 2, ['sql']);
  await startEngine(await open(MIRROR));
  await world.redis.flushdb();
  await expect.poll(() => world.redis.exists('item:1', 'item:2')).toBe(2);
});

test('while MySQL is away the engine keeps listening, so that even deletes arrive afterwards', async ({
  makeWorld,
}) => {
  const world = await makeWorld({ redisArgs: NOTIFYING, sqlArgs: [] });
  await createItems(world, 2);
  const engine = await startEngine(await openIn(world, KEYSPACE));
  await world.sqlServer.kill('SIGTERM');
  await world.redis.multi().hset('item:1', 'stock', 1).del('item:2').exec();
  await engine.reaches('retrying');
  await world.sqlServer.restart();
  world.sql = await world.connectSql();
  await linesBecome(world, ['1|item 1|1']);
  await engine.reaches('live');
});

onlyOnMysql(test)(
  'a record too large for MySQL is parked, and the others in its batch are saved',
  async ({ makeWorld }) => {
    const world = await makeWorld({ redisArgs: NOTIFYING, sqlArgs: ['--max-allowed-packet=1M'] });
    await createItems(world, 5);
    await world.query('ALTER TABLE items MODIFY name LONGTEXT');
    const engine = await startEngine(await openIn(world, KEYSPACE));
    const write = (id) => ['hset', `item:${id}`, 'name', 'x'.repeat(id === 2 ? 2_000_000 : 400_000)];
    await world.redis.multi([1, 2, 3, 4, 5].map(write)).exec();
    await linesBecome(
      world,
      ['400000', '6', '400000', '400000', '400000'],
      'SELECT LENGTH(name) FROM items ORDER BY id',
    );
    await expect.poll(() => parkedIn(engine)).toEqual([expect.stringMatching(/^item:2: .*(large|packet)/)]);
    await engine.reaches('live');
  },
);

test('a stop loses nothing that the engine has heard of', async ({ world, open }) => {
  await createItems(world, 1500);
  const engine = await startEngine(await open(KEYSPACE));
  await world.redis.del(await world.redis.keys('item:*'));
  await engine.stop();
  await engine.start({ once: true });
  expect(await lines(world)).toEqual([]);
});

test('a column that is dropped under the engine does not stop it', async ({ world, open }) => {
  await createItems(world, 1);
  await startEngine(await open(KEYSPACE));
  await world.query('ALTER TABLE items DROP name');
  await settled(world);
  expect(await lines(world, 'SELECT COUNT(*) FROM items')).toEqual(['2']);
});

test('a second runner stands by and takes over, but an engine for another Redis runs alongside', async ({
  world,
  open,
}) => {
  await createItems(world, 1, ['sql']);
  const first = await startEngine(await open(MIRROR));
  const second = engineOf(await open(MIRROR, { redis: world.redisUrl.replace('127.0.0.1', 'localhost') }));
  second.start();
  await second.reaches('standby');
  await startEngine(await open(MIRROR, { redis: world.redisUrl.replace(/0$/, '1') }));
  await first.stop();
  await second.reaches('live');
});

test('state that a newer Keyrow saved is refused', async ({ world, open }) => {
  await createItems(world, 1);
  const engine = engineOf(await open(KEYSPACE));
  await engine.start({ once: true });
  await world.query(`UPDATE keyrow_state SET content = '{"format":3}'`);
  expect([await engine.start(), engine.status.reason]).toEqual(['failed', expect.stringContaining('newer Keyrow')]);
});

onlyOnMysql(test)(
  'preflight names each missing right with its fix, which is enough, and changes nothing',
  async ({ world, open }) => {
    await createItems(world, 1, ['redis']);
    const user = `engine_${world.database}`;
    await world.query(`CREATE USER ${user}@'127.0.0.1'; GRANT SELECT, INSERT ON items TO ${user}@'127.0.0.1'`);
    const sql = world.sqlUrl.replace('root', user);
    const failed = async (settings) =>
      (await checkEngine(await open(KEYSPACE, settings), 'items')).filter(({ status }) => status === 'failed');

    const [info, rights] = await failed({ sql, redis: await urlOfUser(world, '-info') });
    expect(info.fix).toContain('+info');
    expect(rights.fix).toMatch(
      /^GRANT UPDATE, DELETE ON .*items.*\nGRANT CREATE, SELECT, INSERT, DELETE ON .*keyrow_state/,
    );
    expect(await failed({ sql: { url: sql, readOnly: true } })).toMatchObject([{ detail: 'MySQL is read-only here.' }]);
    expect([await world.redis.keys('keyrow:*'), await lines(world, 'SHOW TABLES')]).toEqual([[], ['items']]);

    await world.query(rights.fix);
    await startEngine(await open(KEYSPACE, { sql }));
    expect(await lines(world)).toEqual(['1|item 1|5']);
  },
);

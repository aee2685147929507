import { expect } from 'vitest';
import { idsUpTo, openIn, startEngine } from '../../testing/engines.ts';
import { createStock, mirrorOf, openMirror } from '../../testing/mirror.ts';
import { test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { redisDestination } from './to-redis.ts';

const BINLOG = { feed: 'binlog' };

test.for(['full', 'partial'])(
  'a row that is always locked is kept fresh under coverage %s',
  async (coverage, { world }) => {
    await createStock(world, 'stock', 1);
    const { start } = await openMirror(world, { stock: mirrorOf('stock', BINLOG, { coverage }) });
    await start();
    const application = await world.connectSql();
    for (const stock of ['6', '7', '8']) {
      await world.redis.hsetnx('stock:1', 'stock', 0);
      await application.query(
        `BEGIN; UPDATE stock SET stock = ${stock}; COMMIT AND CHAIN; UPDATE stock SET stock = -1`,
      );
      await expect.poll(() => world.redis.hget('stock:1', 'stock')).toBe(coverage === 'full' ? stock : null);
      await application.query('ROLLBACK');
    }
  },
);

test('a job queue beside the engine passes over no free row', async ({ world }) => {
  await createStock(world, 'jobs', 0);
  const { start, inStep } = await openMirror(world, { jobs: mirrorOf('jobs', BINLOG) });
  await start();
  const taken = [];
  for (const id of idsUpTo(200)) {
    await world.query(`INSERT INTO jobs VALUES (${id}, 0); DO SLEEP(${(id % 5) / 1000})`);
    taken.push(...(await world.query(`SELECT id FROM jobs WHERE id = ${id} FOR UPDATE SKIP LOCKED`)));
  }
  expect(taken).toHaveLength(200);
  await inStep();
});

test.for(['OFF', 'ON'])(
  'a commit that is logged long before it shows is not missed, with gtid_mode %s',
  async (mode, { makeWorld }) => {
    const sqlArgs = [`--loose-gtid-mode=${mode}`, '--loose-enforce-gtid-consistency=ON', '--sync-binlog=0'];
    const world = await makeWorld({ sqlArgs });
    await createStock(world, 'stock', 2);
    const { start, inStep, workspace } = await openMirror(world, { stock: mirrorOf('stock', BINLOG) });
    await start();
    await world.query(
      workspace.sql.brand === 'MySQL'
        ? 'SET GLOBAL binlog_group_commit_sync_delay = 1000000'
        : `SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC, GLOBAL rpl_semi_sync_master_timeout = 1500;
         SET GLOBAL rpl_semi_sync_master_enabled = ON`,
    );
    await world.query('UPDATE stock SET stock = 6 WHERE id = 1');
    await inStep();
  },
);

test('a schedule does not leave the key of a row that was deleted during its write', async ({ world }) => {
  await createStock(world, 'stock', 0);
  const { start, engine } = await openMirror(world, { stock: mirrorOf('stock', { feed: 'schedule', every: '1h' }) });
  await start();
  await world.query('INSERT INTO stock VALUES (1, 5), (2, 5)');
  await world.redis.client('PAUSE', 20_000, 'WRITE');
  engine().runNow();
  await expect.poll(() => world.redis.info('clients')).toMatch(/blocked_clients:1/);
  await world.query('DELETE FROM stock WHERE id = 1; UPDATE stock SET stock = 6');
  await world.redis.client('UNPAUSE');
  await expect.poll(() => world.redis.hget('stock:2', 'stock')).toBe('6');
  await expect.poll(() => world.redis.exists('stock:1')).toBe(0);
});

test('a deleted row whose id holds colons loses its key, and other keys under the prefix stay', async ({ world }) => {
  await world.query(
    "CREATE TABLE hosts (id CHAR(17) PRIMARY KEY, stock INT); INSERT INTO hosts VALUES ('02:00:5e', 1)",
  );
  await world.redis.hset('hosts:index:name', 'a', 1);
  await startEngine(await openIn(world, { hosts: mirrorOf('hosts', BINLOG) }), 'hosts');
  expect(await world.redis.exists('hosts:02:00:5e')).toBe(1);
  await world.query('DELETE FROM hosts');
  await expect.poll(() => world.redis.keys('hosts:*')).toEqual(['hosts:index:name']);
});

test('a key whose id is folded to one case follows its row', async ({ world }) => {
  await world.query(`CREATE TABLE users (id VARCHAR(30) COLLATE utf8mb4_general_ci PRIMARY KEY, stock INT) CHARSET utf8mb4;
    INSERT INTO users VALUES ('Ann', 1), ('Bob', 1), ('Cy', 1)`);
  for (const id of ['ann', 'BOB', 'cy']) await world.redis.hset(`users:${id}`, 'stock', 1);
  const workspace = await openIn(world, { users: mirrorOf('users', BINLOG, { coverage: 'partial' }) });
  const engine = await startEngine(workspace, 'users');
  await world.query("UPDATE users SET stock = 2 WHERE id = 'Ann'; DELETE FROM users WHERE id = 'Bob'");
  await expect.poll(() => world.redis.keys('users:*')).toEqual(['users:cy']);
  expect(engine.status.parked).toBe(0);
});

test("a key that Kafka names is evicted even if a replica's row still equals it", async ({ world, open }) => {
  await createStock(world, 'stock', 2);
  await world.redis.pipeline().hset('stock:1', 'stock', 5).hset('stock:2', { stock: 5, own: 'kept' }).exec();
  const sync = { feed: 'kafka', brokers: ['127.0.0.1:9092'], topic: 'unused' };
  const bound = await bindMapping(await open({ stock: mirrorOf('stock', sync, { coverage: 'partial' }) }), 'stock');
  const batch = ['stock:1', 'stock:2'].map((key) => ({ ref: { key } }));
  expect(await redisDestination({ ...bound, onReplica: true }).converge(batch, {})).toMatchObject([
    { action: 'evict' },
    { failure: expect.stringContaining('replica') },
  ]);
  expect(await world.redis.keys('stock:*')).toEqual(['stock:2']);
});

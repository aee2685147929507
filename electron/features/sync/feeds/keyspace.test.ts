import { expect } from 'vitest';
import { missingFlags } from '../../../pipeline/changes/key-events-flags.ts';
import { useCluster } from '../../../testing/cluster.ts';
import {
  createItems,
  engineOf,
  expire,
  idsUpTo,
  joinCluster,
  lines,
  linesBecome,
  NOTIFYING,
  parkedIn,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
} from '../../../testing/engines.ts';
import { urlOfUser } from '../../../testing/redis-clients.ts';
import { checkEngine } from '../preflight.ts';

const KEEPING = saving({ feed: 'keyspace' });
const DELETING = saving({ feed: 'keyspace', deletes: true });

test('every kind of write reaches its row, and only explicit removals remove', async ({ world, open }) => {
  await createItems(world, 8);
  await startEngine(await open(DELETING));
  await expire(world, 'item:6');
  const writes = world.redis
    .pipeline()
    .hmset('item:1', 'name', 'new')
    .hincrby('item:2', 'stock', 2)
    .hdel('item:3', 'name');
  writes.del('item:4').rename('item:5', 'item:9').copy('item:1', 'item:10').move('item:7', 1).expire('item:8', 0);
  await writes.hset('item:11:views', 'stock', 1).exec();
  // Valkey 9 reports an expiry in the past as any other, and Redis as a removal.
  const kept = /valkey_version:(9|\d\d)/.test(await world.redis.info('server')) ? ['8|item 8|5'] : [];
  await linesBecome(world, ['1|new|5', '2|item 2|7', '3|null|5', '6|item 6|5', ...kept, '9|item 5|5', '10|new|5']);
});

test('without deletes, nothing is removed', async ({ world, open }) => {
  await createItems(world, 2);
  const engine = await startEngine(await open(KEEPING));
  await world.redis.pipeline().del('item:1').hdel('item:2', 'name').hset('item:2', 'stock', 6).exec();
  await settled(world);
  expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|6']);
  expect(engine.status.parked).toBe(0);
});

test('HDEL clears the field that went, and not one that was absent before', async ({ world, open }) => {
  await createItems(world, 2);
  await world.query("ALTER TABLE items ADD note VARCHAR(9) DEFAULT 'kept'");
  await startEngine(await open(DELETING));
  await world.redis.hset('item:3', { name: 'new', stock: 1 });
  await settled(world);
  await world.redis.pipeline().hdel('item:1', 'name').hdel('item:3', 'name').exec();
  await linesBecome(
    world,
    ['null|kept', 'item 2|kept', 'null|kept'],
    'SELECT name, note FROM items WHERE id < 9 ORDER BY id',
  );
});

test('HDEL clears no column whose field the engine never saw in that key', async ({ world, open }) => {
  await createItems(world, 2);
  await world.query('ALTER TABLE items ADD audited VARCHAR(9)');
  await world.redis.del('item:2');
  await startEngine(await open(DELETING));
  await world.query("UPDATE items SET audited = 'yes'");
  await world.redis.hdel('item:1', 'name');
  await world.redis.multi().hset('item:2', { stock: 5, draft: 1 }).hdel('item:2', 'draft').exec();
  await settled(world);
  expect(await lines(world, 'SELECT name, audited FROM items WHERE id < 9 ORDER BY id')).toEqual([
    'null|yes',
    'item 2|yes',
  ]);
});

test('eviction deletes nothing', async ({ world, open }) => {
  await createItems(world, 50);
  await world.redis.pipeline(idsUpTo(50).map((id) => ['expire', `item:${id}`, 1000])).exec();
  await startEngine(await open(DELETING));
  await world.redis.config('SET', 'maxmemory-policy', 'volatile-random');
  await world.redis.config('SET', 'maxmemory', 1);
  await expect.poll(() => world.redis.keys('item:*')).toEqual([]);
  await world.redis.config('SET', 'maxmemory', 0);
  await settled(world);
  expect(await lines(world)).toHaveLength(50);
});

test('an expiry in the midst of increments never lowers the row', async ({ world, open }) => {
  await createItems(world, 40);
  await startEngine(await open(KEEPING));
  for (const id of idsUpTo(40)) {
    await world.redis.pexpire(`item:${id}`, 3);
    while ((await world.redis.hincrby(`item:${id}`, 'stock', 1)) > 1);
  }
  await settled(world);
  expect(await lines(world, 'SELECT id FROM items WHERE id <= 40 AND stock < 5')).toEqual([]);
});

test('a hash whose fields all expire keeps its row, where fields can expire', async ({ world, open }) => {
  await createItems(world, 3);
  await startEngine(await open(DELETING));
  const [[canExpire]] = await world.redis.command('INFO', 'hpexpire').then(([info]) => [info ?? []]);
  const expireFields = (key, ...fields) =>
    canExpire ? world.redis.call('HPEXPIRE', key, 1, 'FIELDS', fields.length, ...fields) : world.redis.pexpire(key, 1);
  await expireFields('item:1', 'name', 'stock');
  await expireFields('item:2', 'name');
  await expect
    .poll(() => world.redis.pipeline().exists('item:1').hexists('item:2', 'name').exec())
    .toEqual([
      [null, 0],
      [null, 0],
    ]);
  await settled(world);
  expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|5', '3|item 3|5']);
});

test('after a flush the engine goes on, deletes nothing, and parks a key that starts again', async ({
  world,
  open,
}) => {
  await createItems(world, 3);
  const engine = await startEngine(await open(DELETING));
  const { redis: before } = engine.checkpoint;
  await world.redis.flushdb();
  await expect.poll(() => engine.checkpoint.redis).not.toEqual(before);
  await engine.reaches('live');
  await world.redis.pipeline().hincrby('item:1', 'stock', 1).hset('item:2', { name: 'again', stock: 2 }).exec();
  await settled(world);
  expect(await lines(world)).toEqual(['1|item 1|5', '2|again|2', '3|item 3|5']);
  await expect.poll(() => parkedIn(engine)).toEqual([expect.stringContaining('item:1')]);
});

test('what happens while the subscription is cut is made up, without deleting', async ({ world, open }) => {
  await createItems(world, 3);
  await startEngine(await open(DELETING));
  await world.redis.multi().client('KILL', 'TYPE', 'pubsub').hset('item:1', 'stock', 1).del('item:2').exec();
  await linesBecome(world, ['1|item 1|1', '2|item 2|5', '3|item 3|5']);
});

test('notifications that are switched off are named, left off, and made up for once on', async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(KEEPING);
  const engine = await startEngine(workspace);
  await world.redis.multi().config('SET', 'notify-keyspace-events', 'El').client('KILL', 'TYPE', 'pubsub').exec();
  await expect
    .poll(() => engine.status)
    .toMatchObject({ state: 'retrying', reason: expect.stringContaining('lacks Kghxe') });
  expect((await checkEngine(workspace, 'items')).at(-1)).toMatchObject({ status: 'failed', addFlags: 'Kghxe' });
  expect(await missingFlags(workspace.redis, 'K')).toEqual({ missing: 'K', setting: 'lEK' });

  await world.redis.hset('item:1', 'stock', 1);
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await linesBecome(world, ['1|item 1|1']);
  await engine.reaches('live');
});

test('where CONFIG is forbidden, the flags are checked by listening', async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(KEEPING, { redis: await urlOfUser(world, '-config') });
  await world.redis.config('SET', 'notify-keyspace-events', 'Kg');
  const engine = engineOf(workspace);
  expect(await engine.start()).toBe('failed');
  expect(engine.status.reason).toMatch(/no events for hx.*does not allow CONFIG.*notify-keyspace-events include Kghxe/);

  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  await startEngine(workspace);
  await settled(world);
  expect(await world.redis.keys('keyrow:probe*')).toEqual([]);
});

test('on a cluster, a key that moves to a new master keeps its row, and a flush of that master is noticed', async ({
  world,
  open,
}) => {
  const cluster = await useCluster(world, NOTIFYING);
  await createItems(world, 20);
  const engine = await startEngine(await open(DELETING));
  const moving = await cluster.startMoving('item:1', await joinCluster(world, cluster));
  await moving.move('item:1');
  await moving.finish();
  await world.redis.hset('item:1', 'stock', 7);
  await linesBecome(world, ['20|102'], 'SELECT COUNT(*), SUM(stock) FROM items');

  await expect.poll(() => engine.checkpoint.redis.runIds).toHaveLength(4);
  const { client } = await cluster.nodeOf('item:1');
  await client.multi().flushall().hincrby('item:1', 'stock', 1).exec();
  await engine.reaches('held');
  expect(await lines(world, 'SELECT COUNT(*), SUM(stock) FROM items')).toEqual(['20|102']);
});

test('on a cluster, DEL deletes, and a key that expires as its slot moves keeps its row', async ({ world, open }) => {
  const cluster = await useCluster(world, NOTIFYING);
  await createItems(world, 3);
  const receiver = await joinCluster(world, cluster);
  await startEngine(await open(DELETING));
  const moving = await cluster.startMoving('item:1', receiver);
  // While the engine waits for the table, the key expires on a node that has no slot yet, and so no listener.
  await world.query('LOCK TABLES items WRITE');
  await world.redis.hset('item:2', 'stock', 6);
  const waiting = "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting%lock'";
  await expect.poll(() => lines(world, waiting)).not.toEqual([]);
  await moving.move('item:1');
  await receiver.client.pipeline().asking().pexpire('item:1', 1).exec();
  await expect.poll(() => receiver.client.dbsize()).toBe(0);
  await world.redis.del('item:2');
  await world.redis.multi().del('item:3').hset('item:3', 'stock', 6).exec();
  await world.query('UNLOCK TABLES');
  await settled(world);
  await linesBecome(world, ['1|item 1|5', '3|null|6']);
});

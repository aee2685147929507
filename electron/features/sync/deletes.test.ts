import { describe, expect } from 'vitest';
import { listRuns } from '../../pipeline/history/runs.ts';
import { applyEdit } from '../../pipeline/repair/apply.ts';
import {
  createItems,
  engineOf,
  lines,
  linesBecome,
  questionsOf,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
  whileStopped,
} from '../../testing/engines.ts';
import { applied, copying, undoing } from '../../testing/records.ts';
import { urlOfUser } from '../../testing/redis-clients.ts';

const KEYSPACE = { feed: 'keyspace', deletes: true };
const TIMESTAMPS = { feed: 'timestamps', zset: 'stamps', every: '50ms', deletes: true };
const IDS = 'SELECT id FROM items WHERE id < 999999 ORDER BY id';

const stamp = (world, id) => world.redis.zadd('stamps', Date.now(), id);
const remove = (world, id) => world.redis.multi().del(`item:${id}`).zadd('stamps', Date.now(), id).exec();

describe.for([KEYSPACE, TIMESTAMPS])('$feed', (sync) => {
  test('a delete waits, is dropped if the key comes back, outlasts a stop and can be undone', async ({
    world,
    open,
  }) => {
    await createItems(world, 2);
    await world.query("ALTER TABLE items ADD memo VARCHAR(9); UPDATE items SET memo = 'keep'");
    const workspace = await open(saving(sync, { ignore: ['memo', 'updated_at'] }));
    const engine = await startEngine(workspace);
    const all = 'SELECT id, name, stock, memo FROM items ORDER BY id';
    await Promise.all([remove(world, 1), remove(world, 2)]);
    await linesBecome(world, ['2'], "SELECT COUNT(*) FROM keyrow_state WHERE content LIKE '%removed%'");
    await world.redis.multi().hset('item:1', { name: 'back', stock: 1 }).zadd('stamps', Date.now(), 1).exec();
    await linesBecome(world, ['back'], 'SELECT name FROM items WHERE id = 1');
    await whileStopped(engine, () => {});
    await linesBecome(world, ['1|back|1|keep'], all);

    const runs = await listRuns(workspace);
    await applied(undoing(workspace, runs.find(({ counts }) => counts.delete).id));
    expect(await lines(world, all)).toEqual(['1|back|1|keep', '2|item 2|5|keep']);
  });

  test.for(['+eval', '-eval'])(
    "Keyrow's own removals, from another workspace with %s, remove nothing",
    async (right, { world, open }) => {
      await createItems(world, 4, ['sql']);
      await world.redis.hset('item:3', 'stock', 5);
      await world.redis.expire('item:3', sync === KEYSPACE ? 3600 : 0);
      const engine = await startEngine(await open(saving(sync)));
      const other = await open(saving(sync), { redis: await urlOfUser(world, right) });
      const { run } = await applied(copying(other, 'redis'), { force: true });
      await settled(world, (id) => stamp(world, id));
      await applied(undoing(other, run));
      if (sync === KEYSPACE) expect(await world.redis.ttl('item:3')).toBeGreaterThan(3500);

      await world.redis.hset('item:4', { name: 'item 4', stock: 5 });
      await remove(world, 4);
      await linesBecome(world, ['1|item 1|5', '2|item 2|5', '3|item 3|5']);
      await expect.poll(() => engine.status).toMatchObject({ pending: 0, parked: 0, written: { delete: 1 } });
    },
  );
});

test('a field that Keyrow removes clears no column, even the last of its key', async ({ world, open }) => {
  await createItems(world, 2);
  const workspace = await open(saving(KEYSPACE));
  await startEngine(workspace);
  for (const field of ['name', 'stock']) {
    const forward = { key: 'item:1', checks: [], writes: [['HDEL', 'item:1', field]] };
    await applyEdit(workspace, 'Edit', {
      side: 'redis',
      view: { action: 'write', key: 'item:1', fields: [] },
      forward,
    });
    await settled(world);
  }
  await world.redis.multi().expire('item:2', 100).persist('item:2').del('item:2').exec();
  await linesBecome(world, ['1|item 1|5']);
});

test('a delete that is heard while its row is locked is made after a stop', async ({ world, open }) => {
  await createItems(world, 1);
  const engine = await startEngine(await open(saving(KEYSPACE)));
  const application = await world.connectSql();
  await application.query('BEGIN; SELECT * FROM items FOR UPDATE');
  await remove(world, 1);
  await whileStopped(engine, () => application.query('COMMIT'));
  expect(await lines(world, IDS)).toEqual([]);
});

test('undo brings back the last version of a row that was deleted twice', async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(saving(KEYSPACE));
  await startEngine(workspace);
  await remove(world, 1);
  await linesBecome(world, []);
  await world.redis.hset('item:1', { name: 'second', stock: 2 });
  await linesBecome(world, ['1|second|2']);
  await remove(world, 1);
  await linesBecome(world, []);
  await expect.poll(() => listRuns(workspace)).toMatchObject([{ counts: { delete: 2 } }]);
  await applied(undoing(workspace, (await listRuns(workspace))[0].id));
  expect(await lines(world)).toEqual(['1|second|2']);
});

test('after a gap it says which rows lost their keys, and each is deleted or kept', async ({ world }) => {
  await createItems(world, 4);
  await world.redis.del('item:4');
  await world.writeConfig(saving(KEYSPACE));
  await world.keyrow(['run', '--once']);
  await world.redis.del('item:1', 'item:2');
  expect(await world.keyrow(['run', '--once'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('2 rows lost a key'),
  });
  await world.keyrow(['parked', 'items', 'item:1', '--choose', 'dismiss', '--apply']);
  await world.keyrow(['run', '--once']);
  await world.keyrow(['parked', 'items', '--choose', 'delete-row', '--apply']);
  expect((await world.keyrow(['run', '--once'])).status).toBe(0);
  expect(await lines(world, IDS)).toEqual(['1', '3', '4']);
});

test('a snapshot brings back no deleted row, even once MySQL is copied over it', async ({ world, open }) => {
  await createItems(world, 2);
  const workspace = await open(saving(KEYSPACE));
  const engine = await startEngine(workspace);
  await world.redis.save();
  await world.redis.multi().hset('item:1', 'stock', 6).del('item:2').exec();
  await linesBecome(world, ['1|item 1|6']);
  await engine.stop();
  await world.redisServer.restart();
  expect(await engine.start({ once: true })).toBe('held');
  await applied(copying(workspace, 'redis'), { force: true });
  for (const _ of [1, 2]) expect(await engineOf(workspace).start({ once: true })).toBe('parked');
  expect([await lines(world), await questionsOf(engine)]).toEqual([['1|item 1|6'], { 'item:2': 'returned' }]);
});

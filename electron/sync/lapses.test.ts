import { describe, expect } from 'vitest';
import {
  createItems,
  expire,
  lines,
  linesBecome,
  parkedIn,
  saving,
  settled,
  startEngine,
  notifyingTest as test,
} from '../testing/engines.ts';

const FEEDS = [
  { feed: 'keyspace', deletes: true },
  { feed: 'timestamps', zset: 'stamps', every: '50ms' },
  { feed: 'schedule', every: '50ms' },
];

const stamp = (world, ...ids) => world.redis.zadd('stamps', ...ids.flatMap((id) => [Date.now(), id]));
const caughtUp = (world) => settled(world, (id) => stamp(world, id));

async function whileStopped(engine, work) {
  await engine.stop();
  await work();
  engine.start();
  await engine.reaches('live');
}

describe.for(FEEDS)('$feed', (sync) => {
  test('a key that expired unheard and came back in part never replaces a number', async ({ world, open }) => {
    await createItems(world, 3);
    const engine = await startEngine(await open(saving(sync)));
    await whileStopped(engine, async () => {
      for (const id of [1, 2, 3]) await expire(world, `item:${id}`);
      await world.redis.hincrby('item:1', 'stock', 1);
      await world.redis.hset('item:2', 'stock', 9);
      await world.redis.hset('item:3', { name: 'whole', stock: 1 });
      await stamp(world, 1, 2, 3);
    });
    expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|5', '3|whole|1']);
    expect((await parkedIn(engine)).sort()).toEqual([
      expect.stringMatching(/^item:1: Its key has lost name/),
      expect.stringMatching(/^item:2: Its key has lost name/),
    ]);

    // The new count passes through the old one, which does not make it right.
    for (const step of [4, 1]) {
      await whileStopped(engine, async () => {
        await world.redis.hincrby('item:1', 'stock', step);
        await stamp(world, 1);
      });
    }
    await world.redis.hset('item:2', 'name', 'back');
    await stamp(world, 2);
    await linesBecome(world, ['1|item 1|5', '2|back|9', '3|whole|1']);
    await expect.poll(() => parkedIn(engine)).toEqual([expect.stringContaining('item:1')]);
  });

  test('fields that a key never had, or lost with its numbers intact, park nothing', async ({ world, open }) => {
    await createItems(world, 2);
    await world.query(`ALTER TABLE items ADD created_at DATETIME DEFAULT CURRENT_TIMESTAMP,
      ADD state VARCHAR(9) DEFAULT 'new', ADD views INT NOT NULL DEFAULT 0, ADD audited VARCHAR(9)`);
    await world.redis.hset('item:1', { state: 'new', views: 0 });
    const engine = await startEngine(await open(saving(sync)));
    await world.redis.hset('item:3', { name: 'item 3', stock: 5 });
    await stamp(world, 3);
    await caughtUp(world);
    await whileStopped(engine, async () => {
      await world.redis.hdel('item:1', 'name');
      await stamp(world, 1);
    });
    await whileStopped(engine, async () => {
      await world.query("UPDATE items SET audited = 'yes'");
      for (const id of [1, 2, 3]) await world.redis.hincrby(`item:${id}`, 'stock', 1);
      await stamp(world, 1, 2, 3);
    });
    expect(await lines(world)).toEqual(['1|item 1|6', '2|item 2|6', '3|item 3|6']);
    expect(engine.status.parked).toBe(0);
  });

  test('keys from before a new column are not taken to have lost it', async ({ world, open }) => {
    await createItems(world, 2);
    const engine = await startEngine(await open(saving(sync)));
    await whileStopped(engine, async () => {
      await world.query("ALTER TABLE items ADD state VARCHAR(9) DEFAULT 'new'");
      await world.redis.hset('item:1', 'state', 'sold');
      await world.redis.hincrby('item:2', 'stock', 1);
      await stamp(world, 1, 2);
    });
    expect(await parkedIn(engine)).toEqual([]);
    expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|6']);

    await expire(world, 'item:1');
    await world.redis.multi().hset('item:1', 'name', 'item 1').hincrby('item:1', 'stock', 1).exec();
    await stamp(world, 1);
    await expect.poll(() => parkedIn(engine)).toEqual([expect.stringMatching(/^item:1: .* state,/)]);
  });

  test('with state that notes no fields, keys are taken as they are, and guarded from then on', async ({
    world,
    open,
  }) => {
    await createItems(world, 3);
    const engine = await startEngine(await open(saving(sync)));
    const increment = async (id) => {
      await world.redis.hincrby(`item:${id}`, 'stock', 1);
      await stamp(world, id);
    };
    await whileStopped(engine, async () => {
      await world.query("DELETE FROM keyrow_state WHERE kind <> 'checkpoint'");
      for (const id of [1, 2]) await world.redis.hdel(`item:${id}`, 'name');
      await increment(1);
    });
    await whileStopped(engine, async () => {
      await expire(world, 'item:3');
      for (const id of [1, 2, 3]) await increment(id);
    });
    expect(await lines(world)).toEqual(['1|item 1|7', '2|item 2|6', '3|item 3|5']);
  });

  test('learning that is broken off starts again', async ({ world, open }) => {
    await createItems(world, 3);
    const engine = await startEngine(await open(saving(sync)));
    await engine.stop();
    await world.query("DELETE FROM keyrow_state WHERE kind <> 'checkpoint'");
    const application = await world.connectSql();
    await application.query('BEGIN; SELECT * FROM items WHERE id = 1 FOR UPDATE');
    for (const id of [1, 2]) await world.redis.hincrby(`item:${id}`, 'stock', 1);
    engine.start();
    await linesBecome(world, ['1|item 1|5', '2|item 2|6', '3|item 3|5']);
    await whileStopped(engine, async () => {
      await application.query('COMMIT');
      // Stands for a key that the pass had not reached.
      await world.redis.multi().hdel('item:3', 'name').hincrby('item:3', 'stock', 1).exec();
      await stamp(world, 3);
    });
    expect(await lines(world)).toEqual(['1|item 1|6', '2|item 2|6', '3|item 3|6']);
  });
});

test.for([
  [{ fields: { stock: 'stock' } }, ['hset', 'stock'], ['hincrby', 'stock']],
  [{ layout: 'string', value: 'stock' }, ['set'], ['incrby']],
])('a lone count that starts again after an expiry does not lower its row: %o', async (given, { world, open }) => {
  const [settings, set, increment] = given;
  const send = ([command, ...field], id, amount) => world.redis[command](`item:${id}`, ...field, amount);
  await createItems(world, 3, ['sql']);
  for (const id of [1, 2, 3]) await send(set, id, 5);
  const engine = await startEngine(await open(saving({ feed: 'keyspace' }, settings)));
  for (const id of [1, 2, 3]) await expire(world, `item:${id}`);
  await send(increment, 1, 1);
  await world.redis.expire('item:1', 1000);
  await expect.poll(() => parkedIn(engine)).toEqual([expect.stringMatching(/^item:1: .*started stock again/)]);

  // An application that loads the row first may count down from it, whether or not the loading was heard.
  await send(set, 2, 5);
  await send(increment, 2, -1);
  await linesBecome(world, ['1|item 1|5', '2|item 2|4', '3|item 3|5']);
  await whileStopped(engine, () => send(set, 3, 5));
  await send(increment, 3, -1);
  await linesBecome(world, ['1|item 1|5', '2|item 2|4', '3|item 3|4']);

  await send(set, 1, 2);
  await linesBecome(world, ['1|item 1|2', '2|item 2|4', '3|item 3|4']);
});

test('a number that is heard to be set is saved, though its key holds only part of the row', async ({
  world,
  open,
}) => {
  await createItems(world, 4);
  await world.redis.del('item:2', 'item:3', 'item:4');
  const engine = await startEngine(await open(saving({ feed: 'keyspace' })));
  await world.redis.hset('item:2', 'stock', 9);
  await world.redis.hincrby('item:3', 'stock', 1);
  await world.redis.multi().hincrby('item:4', 'stock', 1).hset('item:4', 'seen', 1).exec();
  await settled(world);
  await world.redis.hincrby('item:2', 'stock', 1);
  await world.redis.hset('item:3', 'seen', 1);
  await settled(world);
  expect(await lines(world)).toEqual(['1|item 1|5', '2|item 2|10', '3|item 3|5', '4|item 4|5']);
  await expect.poll(() => engine.status.parked).toBe(2);
});

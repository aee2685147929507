import { expect } from 'vitest';
import { logEnd } from '../../../stores/sql/mysql/binlog.ts';
import { openIn } from '../../../testing/engines.ts';
import { createStock } from '../../../testing/mirror.ts';
import { servicesOf } from '../../../testing/services.ts';
import { test } from '../../../testing/test.ts';

/** Notes the ids that it is given. It is full from `limit` of them on, until `makeRoom` is called. */
function collector(database, limit = Number.POSITIVE_INFINITY) {
  const { promise, resolve } = Promise.withResolvers();
  const ids = [];
  return {
    ids,
    tables: [{ database, table: 'stock' }],
    event: (event) => ids.push(...(event.rows ?? []).map(({ after }) => Number(after.spelled('id')))),
    reached() {},
    failed: (error) => ids.push(error),
    pressure: {
      get full() {
        return ids.length >= limit;
      },
      room: async () => ids.length >= limit && promise,
    },
    makeRoom() {
      limit = Number.POSITIVE_INFINITY;
      resolve();
    },
  };
}

async function setUp(makeWorld) {
  const world = await makeWorld({ sqlArgs: [] });
  await createStock(world, 'stock', 0);
  const workspace = await openIn(world, {});
  const here = () => logEnd(workspace.sql);
  return {
    world,
    here,
    insert: (from, to = from) =>
      world.query('INSERT INTO stock (id) VALUES ?', [Array.from({ length: to - from + 1 }, (_, at) => [from + at])]),
    streams: async () =>
      (await world.query('SHOW PROCESSLIST')).filter(({ Command }) => /Binlog Dump/.test(Command)).length,
    async listen(from, limit) {
      const listener = collector(world.database, limit);
      return Object.assign(listener, {
        stop: servicesOf(workspace)
          .sources.log()
          .listen(listener, await here(), from),
      });
    },
  };
}

test('listeners from different positions each get exactly what follows theirs, and end up on one stream', async ({
  makeWorld,
}) => {
  const { here, insert, listen, streams } = await setUp(makeWorld);
  const positions = [];
  for (const id of [1, 2, 3]) {
    positions.push(await here());
    await insert(id);
  }
  const listeners = [
    await listen(),
    await listen(positions[1]),
    await listen(positions[0]),
    await listen(positions[2]),
  ];
  await insert(4);

  await expect.poll(() => listeners.map(({ ids }) => ids)).toEqual([[4], [2, 3, 4], [1, 2, 3, 4], [3, 4]]);
  await expect.poll(streams).toBe(1);
  for (const { stop } of listeners) stop();
  await expect.poll(streams).toBe(0);
});

test('a listener without room is given no more, holds up nobody, and misses nothing', async ({ makeWorld }) => {
  const { here, insert, listen, streams } = await setUp(makeWorld);
  const rows = 40_000;
  const start = await here();
  const [quick, slow] = [await listen(start), await listen(start, 1000)];
  await insert(1, rows);
  const [lateSlow, lateQuick] = [await listen(start, 1000), await listen(start)];

  await expect.poll(() => [quick, lateQuick].map(({ ids }) => new Set(ids).size)).toEqual([rows, rows]);
  for (const listener of [slow, lateSlow]) {
    expect(listener.ids.length).toBeLessThan(rows / 4);
    listener.makeRoom();
  }
  await expect.poll(() => [slow, lateSlow].map(({ ids }) => new Set(ids).size)).toEqual([rows, rows]);
  await expect.poll(streams).toBe(1);
});

import { applied, copying, reconciling } from '../electron/testing/records.ts';
import { benchmark, race, scaled } from './harness.ts';
import { expectCount, open, SERVERS } from './keyrow.ts';
import { COLUMNS, countMissing, fillRedis, fillTable, guardedFill, pages } from './reference-shop.ts';

const ROWS = scaled(1_000_000);

benchmark(
  'Warming an empty cache',
  async (world) => {
    await fillTable(world, ROWS);
    const workspace = await open(world);
    await race(
      {
        'an unguarded pipeline': () => fillRedis(world, (row) => ['hset', `item:${row.id}`, row]),
        'keyrow sync': async () => expectCount((await applied(copying(workspace, 'redis'))).applied, ROWS),
        'floor: the guard alone': () => guardedFill(world, ROWS),
        'floor: a preview and the guard': async () => {
          await countMissing(world);
          await guardedFill(world, ROWS);
        },
      },
      { items: ROWS, before: () => world.redis.flushall() },
    );
  },
  SERVERS,
);

benchmark(
  'Repairing every record',
  async (world) => {
    const count = scaled(100_000);
    await fillTable(world, count);
    await fillRedis(world, (row) => ['hset', `item:${row.id}`, row]);
    const workspace = await open(world);
    const repair = async () => {
      for await (const rows of pages(world)) {
        const hashes = await world.redis.pipeline(rows.map((row) => ['hgetall', `item:${row.id}`])).exec();
        const stale = rows.filter((row, at) => COLUMNS.some((column) => hashes[at][1][column] !== String(row[column])));
        await world.redis.pipeline(stale.map((row) => ['hset', `item:${row.id}`, row])).exec();
      }
    };
    await race(
      {
        'an unguarded script': repair,
        'keyrow reconcile': async () => expectCount((await applied(reconciling(workspace))).applied, count),
      },
      { items: count, before: () => world.query('UPDATE items SET stock = stock + 1') },
    );
  },
  SERVERS,
);

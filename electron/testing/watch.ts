import { setTimeout as sleep } from 'node:timers/promises';
import type { World } from './world.ts';

export const WATCHED = { items: { table: 'items', key: 'item:{id}', truth: 'sql' } };

/** Rows 1 to `count` at a price of 10.00, each cached as a hash, with key events switched on. */
export async function stockItems(world: World, count: number) {
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  await world.query('CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(10, 2))');
  await world.query('INSERT INTO items VALUES ?', [ids.map((id) => [id, 'lamp', 10])]);
  await Promise.all(ids.map((id) => world.redis.hset(`item:${id}`, { name: 'lamp', price: 10 })));
  if (!world.redis.isCluster) await world.redis.config('SET', 'notify-keyspace-events', 'KA');
}

const STEPS = {
  update: (world, id) => world.query('UPDATE items SET price = 20 WHERE id = ?', [id]),
  remove: (world, id) => world.query('DELETE FROM items WHERE id = ?', [id]),
  rollBack: (world, id) => world.query('BEGIN; UPDATE items SET price = 20 WHERE id = ?; ROLLBACK', [id]),
  evict: (world, id) => world.redis.del(`item:${id}`),
  cacheOld: (world, id) => world.redis.hset(`item:${id}`, { name: 'lamp', price: 10 }),
  cacheNew: (world, id) => world.redis.hset(`item:${id}`, { name: 'lamp', price: 20 }),
  countView: (world, id) => world.redis.hincrby(`item:${id}`, 'views', 1),
  stamp: (world, id) => world.redis.hset(`item:${id}`, 'seenAt', 1),
};

type Step = keyof typeof STEPS;

/** Takes the steps of an application on one item, at least 100 ms apart. */
export async function stage(world: World, id: number, steps: Step[]) {
  for (const step of steps) {
    await STEPS[step](world, id);
    await sleep(100);
  }
}

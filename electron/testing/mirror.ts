import { expect } from 'vitest';
import { engineOf, idsUpTo, openIn, startEngine } from './engines.ts';
import type { World } from './world.ts';

export const mirrorOf = (table: string, sync: object, settings = {}) => ({
  table,
  key: `${table}:{id}`,
  truth: 'sql',
  coverage: 'full',
  sync,
  ...settings,
});

/** A table of `id` and `stock`, with ids from 1. */
export async function createStock(world: World, table: string, rows: number, more = '') {
  await world.query(`CREATE TABLE ${table} (id INT PRIMARY KEY, stock INT${more && `, ${more}`})`);
  const values = idsUpTo(rows).map((id) => [id, 5]);
  if (rows > 0) await world.query(`INSERT INTO ${table} (id, stock) VALUES ?`, [values]);
}

/** Engines that copy tables of `id` and `stock` to Redis, checked by plain clients that know nothing of Keyrow. */
export async function openMirror(world: World, mappings: Record<string, { table: string }>, settings = {}) {
  const workspace = await openIn(world, mappings, settings);
  const [first] = Object.keys(mappings);

  async function drift(table: string) {
    const rows = await world.query(`SELECT id, stock FROM ${table}`);
    const expected = new Map(rows.map(({ id, stock }) => [`${table}:${id}`, stock === null ? null : String(stock)]));
    const keys = [...new Set([...expected.keys(), ...(await world.redis.keys(`${table}:*`))])];
    const stocks = await world.redis.pipeline(keys.map((key) => ['hget', key, 'stock'])).exec();
    return keys.filter((key, at) => stocks[at][1] !== expected.get(key)).slice(0, 5);
  }

  return {
    workspace,
    engine: (name = first) => engineOf(workspace, name),
    start: (name = first) => startEngine(workspace, name),
    inStep: (name = first) =>
      expect.poll(() => drift(mappings[name].table), { interval: 100, timeout: 90_000 }).toEqual([]),
    /** Leaves a key that only a full pass would remove. The result says whether none has run since. */
    async plantCanary(name = first) {
      const key = `${mappings[name].table}:-1`;
      await world.redis.hset(key, 'stock', 0);
      return async () => (await world.redis.del(key)) === 1;
    },
  };
}

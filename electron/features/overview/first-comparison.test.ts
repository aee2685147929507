import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { isAllEqual } from '../../../shared/api/first-comparison.ts';
import { addOrders, cacheOrders } from '../../testing/orders.ts';
import { addProducts } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

async function stateWhen(api, fits = (state) => state.phase === 'done') {
  for await (const state of await api.firstComparison.state()) if (fits(state)) return state;
}

async function comparisons(api) {
  for await (const states of await api.compare.states()) return states;
}

const calls = async (world, command) =>
  Number(new RegExp(`cmdstat_${command}:calls=(\\d+)`).exec(await world.redis.info('commandstats'))?.[1]);

test('suggestions are compared on one scan, nothing is written, and kept mappings keep their results', async ({
  world,
  api,
  openInBackend,
}) => {
  await addProducts(world, 20);
  await addOrders(world, 30);
  await cacheOrders(world);
  await world.query('UPDATE order_lines SET quantity = 9 WHERE id = 72; DELETE FROM products WHERE id = 3');
  await world.redis.set('session:1', 'x');
  const workspace = await openInBackend({});
  const file = await readFile(world.configPath, 'utf8');
  await world.redis.config('RESETSTAT');
  const writes = async () => /rdb_changes_since_last_save:\d+/.exec(await world.redis.info('persistence'))[0];
  const before = await writes();

  await api.suggest.list({});
  const state = await stateWhen(api);
  expect(state).toMatchObject({ keys: 51, checked: 50, counts: { equal: 48, different: 1, onlyRedis: 1 } });
  const pages = [0, 1].map((offset) => api.firstComparison.findings({ page: { offset, limit: 1 } }));
  expect(await Promise.all(pages)).toMatchObject([
    { total: 2, rows: [{ mapping: 'orders', label: 'order:7', fields: [{ field: 'lines[id=72].quantity' }] }] },
    { total: 2, rows: [{ mapping: 'products', label: 'product:3', status: 'onlyRedis' }] },
  ]);
  expect([await calls(world, 'scan'), await writes()]).toEqual([1, before]);
  expect(await readFile(world.configPath, 'utf8')).toBe(file);

  const found = await comparisons(api);
  await api.firstComparison.keep();
  expect(Object.keys(workspace.settings.mappings)).toEqual(['orders', 'products']);
  expect(await comparisons(api)).toEqual(found);
  expect(await stateWhen(api, () => true)).toBeNull();

  // A later comparison sees keys that the first scan did not.
  await world.redis.hset('product:99', 'name', 'new');
  await api.compare.start({ mapping: 'products', settleMs: 0 });
  await expect.poll(async () => (await comparisons(api)).products.counts.onlyRedis).toBe(2);
});

test('only a whole comparison of every key and field is all equal', async ({ world, api, openInBackend }) => {
  async function again() {
    await api.firstComparison.restart({ depth: 'quick', settleMs: 0 });
    return stateWhen(api);
  }
  await openInBackend({});
  expect(isAllEqual(await stateWhen(api))).toBe(false);
  await addProducts(world, 20);
  expect(isAllEqual(await again())).toBe(true);

  await world.redis.set('session:1', 'x');
  expect(isAllEqual(await again())).toBe(false);
  await world.redis.del('session:1');
  await world.redis.hset('product:1', 'badge', 'new');
  const withExtra = await again();
  expect([isAllEqual(withExtra), withExtra.mappings[0].state.notCompared]).toEqual([false, ['badge']]);
});

test('a cancelled comparison stays so, and a mapping of its own ends it', async ({ world, api, openInBackend }) => {
  await addProducts(world, 20);
  await world.query('DELETE FROM products WHERE id = 3');
  await openInBackend({});
  await api.firstComparison.restart({ depth: 'quick', settleMs: 60_000 });
  await stateWhen(api, ({ checked }) => checked === 19);
  await api.firstComparison.cancel();
  await api.suggest.list({});
  const state = await stateWhen(api, () => true);
  expect(state).toMatchObject({ phase: 'cancelled', checked: 19, mappings: [{ state: { phase: 'cancelled' } }] });
  expect(isAllEqual(state)).toBe(false);

  await api.firstComparison.restart({ depth: 'thorough', settleMs: 60_000 });
  await api.firstComparison.cancel();
  expect(await api.suggest.list({})).toMatchObject({ suggestions: [{ name: 'products' }] });

  await api.mappings.save({ name: 'own', settings: { table: 'products', key: 'item:{id}' } });
  expect(await comparisons(api)).toEqual({});
});

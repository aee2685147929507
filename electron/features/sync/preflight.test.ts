import { expect } from 'vitest';
import { createItems, engineOf, lines, notifyingTest, openIn, saving } from '../../testing/engines.ts';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { test } from '../../testing/test.ts';
import { freePort } from '../demo/servers/private-server.ts';
import { checkEngine } from './preflight.ts';
import { bindEngine } from './run-setup.ts';

const HOURLY = { feed: 'schedule', every: '1h' };

notifyingTest('checking an engine writes nothing, even where CONFIG is forbidden', async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(saving({ feed: 'keyspace' }), { redis: await urlOfUser(world, '-config') });
  await world.redis.config('RESETSTAT');
  const checks = await checkEngine(workspace, 'items');
  expect(checks.at(-1)).toMatchObject({ status: 'warning', detail: expect.stringContaining('when it starts') });
  expect(await world.redis.info('commandstats')).not.toMatch(/cmdstat_(set|hset|del):/);
});

test('saving to a writable replica needs force', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await createItems(world, 1, ['redis']);
  const [{ version }] = await world.query('SELECT VERSION() AS version');
  const [verb, word] = version.includes('MariaDB') ? ['MASTER', 'MASTER'] : ['REPLICATION SOURCE', 'SOURCE'];
  await world.query(`CHANGE ${verb} TO ${word}_HOST = '127.0.0.1', ${word}_PORT = ${await freePort()}`);
  const engine = engineOf(await openIn(world, saving(HOURLY)));

  expect(await engine.start({ once: true })).toBe('failed');
  expect(engine.status.reason).toMatch(/is a replica.*--force/);
  expect(await lines(world)).toEqual([]);
  expect(await engine.start({ once: true, force: true })).toBe('stopped');
  expect(await lines(world)).toEqual(['1|item 1|5']);
});

test('amounts that were staged under other settings keep a drain from starting until they are added', async ({
  world,
  open,
}) => {
  await createItems(world, 1, ['sql']);
  const draining = async (key) =>
    engineOf(await open(saving(HOURLY, { key, counters: 'drain', fields: { n: 'stock' } })));
  const [before, after] = [await draining('item:{id}'), await draining('stock:{id}')];
  await world.query("CREATE TRIGGER no BEFORE UPDATE ON items FOR EACH ROW SIGNAL SQLSTATE '45000'");
  await world.redis.hincrby('item:1', 'n', 2);
  expect(await before.start({ once: true, force: true })).toBe('parked');
  await world.query('DROP TRIGGER no');

  expect(await after.start({ once: true })).toBe('failed');
  expect(after.status.reason).toMatch(/amounts wait in Redis.*keyrow:staged:\w+:\*/);
  expect([await before.start({ once: true }), await after.start({ once: true })]).toEqual(['stopped', 'stopped']);
  expect(await lines(world)).toEqual(['1|item 1|7']);
});

test("an engine goes by the workspace's rate limit", async ({ world, open }) => {
  await createItems(world, 1);
  const workspace = await open(saving(HOURLY), { rateLimit: 100 });
  const { pace } = await bindEngine(workspace, 'items', workspace.settings.mappings.items);
  expect(pace.batchSize).toBeLessThanOrEqual(100);
});

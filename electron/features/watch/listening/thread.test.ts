import { expect, vi } from 'vitest';
import { useCluster } from '../../../testing/cluster.ts';
import { servicesOf } from '../../../testing/services.ts';
import { startSshd } from '../../../testing/sshd.ts';
import { test } from '../../../testing/test.ts';
import { stage, stockItems, WATCHED } from '../../../testing/watch.ts';
import { openWorkspace } from '../../../workspace/open.ts';

async function watching(workspace) {
  const watches = servicesOf(workspace).watches;
  await watches.start('items');
  return { state: () => watches.states.items, explain: (id) => watches.explain('items', { key: `item:${id}` }) };
}

test('hears both stores through a tunnel, with answers that were given once', async ({ world }) => {
  await stockItems(world, 1);
  const { settings: ssh } = await startSshd(world, { passphrase: 'sesame' });
  vi.stubEnv('HOME', world.folder);
  world.onClose(() => vi.unstubAllEnvs());
  const path = await world.writeConfig(WATCHED, {
    redis: { url: world.redisUrl, ssh },
    sql: { url: world.sqlUrl, ssh },
  });
  const answers = { 'redis.ssh.passphrase': 'sesame', 'sql.ssh.passphrase': 'sesame' };
  const workspace = await openWorkspace(path, { host: world.host, trust: true, answers });
  world.onClose(() => workspace.close());
  const watch = await watching(workspace);
  await stage(world, 1, ['update', 'evict']);
  await expect.poll(() => watch.state().heard).toEqual({ redis: 1, sql: 1 });
});

test('hears every master of a cluster', async ({ world, open }) => {
  await useCluster(world, ['--notify-keyspace-events', 'KA']);
  await stockItems(world, 9);
  const watch = await watching(await open(WATCHED));
  for (let id = 1; id <= 9; id++) await world.redis.del(`item:${id}`);
  await expect.poll(() => watch.state().heard.redis).toBe(9);
});

test('stamps events as they arrive while the main thread is busy', async ({ world, open }) => {
  await stockItems(world, 1);
  const watch = await watching(await open(WATCHED));
  const updating = world.query('DO SLEEP(0.1); UPDATE items SET price = 20');
  await new Promise(setImmediate);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);
  const freeAt = performance.timeOrigin + performance.now();
  await updating;
  await expect.poll(() => watch.explain(1).timeline).toHaveLength(1);
  expect(watch.explain(1).timeline[0].at).toBeLessThan(freeAt);
});

test('what happened while a subscription was cut gets no confident verdict', async ({ world, open }) => {
  await stockItems(world, 300);
  const watch = await watching(await open(WATCHED));
  await world.query('UPDATE items SET price = 20 WHERE id = 1');
  await world.redis
    .pipeline()
    .client('KILL', 'TYPE', 'pubsub')
    .del('item:1')
    .hset('item:1', 'name', 'lamp', 'price', 10)
    .exec();
  await expect.poll(() => watch.explain(1).verdict).toMatchObject({ cause: 'unknown', doubt: 'keys' });
  await expect.poll(() => watch.state().missing).toEqual({});

  const ids = [];
  const removeAnother = async () => {
    ids.push(ids.length + 2);
    await stage(world, ids.at(-1), ['remove']);
    return ids.map((id) => watch.explain(id).verdict?.cause);
  };
  await expect.poll(removeAnother).toContain('row-deleted');
});

test('goes on without a binary log, and says so', async ({ world, open }) => {
  await stockItems(world, 1);
  const user = `reader_${world.database}`;
  await world.query(`CREATE USER ${user}; GRANT SELECT ON ${world.database}.* TO ${user}`);
  const watch = await watching(await open(WATCHED, { sql: world.sqlUrl.replace('root', user) }));
  expect(watch.state().missing.sql).toMatch(/GRANT REPLICATION/);
  await stage(world, 1, ['cacheNew']);
  await expect.poll(() => watch.explain(1).verdict).toMatchObject({ cause: 'unknown', doubt: 'rows' });
});

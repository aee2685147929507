import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { shardingProxy } from '../../testing/sharding-proxy.ts';
import { startSshd } from '../../testing/sshd.ts';
import { test } from '../../testing/test.ts';

const COUNT = 60;
const MAPPINGS = { products: { table: 'products', key: 'product:{id}', truth: 'sql', coverage: 'full' } };
const ids = Array.from({ length: COUNT }, (_, at) => at + 1);
const prices = (world) => Promise.all(ids.map((id) => world.redis.hget(`product:${id}`, 'price')));

/** Every second price is stale. */
async function stock(world) {
  await world.query('CREATE TABLE products (id INT PRIMARY KEY, price INT); INSERT INTO products VALUES ?', [
    ids.map((id) => [id, 10]),
  ]);
  await Promise.all(ids.map((id) => world.redis.hset(`product:${id}`, { id, price: id % 2 ? 10 : 9 })));
}

async function compareRepairAndUndo(world, between = async () => {}) {
  const summary = async (...args) => {
    const { lines, stderr } = await world.keyrow([...args, '--json']);
    expect(lines.length, stderr).toBeGreaterThan(0);
    return lines.at(-1);
  };
  const stale = await prices(world);
  expect(await summary('diff', '--settle', '10ms')).toMatchObject({
    equal: COUNT / 2,
    different: COUNT / 2,
    onlySql: 0,
  });
  const { run, ...counts } = await summary('reconcile', '--apply', '--settle', '10ms');
  expect(counts).toMatchObject({ applied: COUNT / 2, skipped: 0, failed: 0 });
  expect(new Set(await prices(world))).toEqual(new Set(['10']));
  await between();
  expect(await summary('undo', run, '--apply')).toMatchObject({ applied: COUNT / 2, failed: 0 });
  expect(await prices(world)).toEqual(stale);
}

test('compare, repair and undo work on a cluster while slots move', async ({ world }) => {
  const cluster = await useCluster(world);
  await stock(world);
  await world.writeConfig(MAPPINGS);
  const moving = await cluster.startMoving('product:2');
  await moving.move('product:2');
  await compareRepairAndUndo(world, async () => {
    await moving.finish();
    await cluster.startMoving('product:4');
  });
});

test('they work on a sharded server behind one address, which doctor names', async ({ world }) => {
  await stock(world);
  const proxy = await shardingProxy(world);
  await world.writeConfig(MAPPINGS, { redis: proxy.url });
  await compareRepairAndUndo(world);
  expect(proxy.refused).toBeGreaterThan(0);
  expect(await world.keyrow(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('is sharded') });
});

test("an application's URL connects, keeps its time zone, and has its other options named", async ({ world }) => {
  await world.query(
    "CREATE TABLE t (id INT PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, '2026-01-31 09:00:00')",
  );
  await world.redis.hset('t:1', 'at', '2026-01-31T03:15:00Z');
  const sql = `jdbc:${world.sqlUrl}?useUnicode=true&sslMode=PREFERRED&serverTimezone=GMT%2B05:45`;
  const redis = `${world.redisUrl}?timeout=5s`;
  const named = /redis: .* passes over .*: timeout\.\nsql: .* passes over .*: useUnicode\.\nsql: .*only prefers TLS/;
  expect(await world.keyrow(['init', '--redis', redis, '--sql', sql])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(named),
  });
  expect(await readFile(world.configPath, 'utf8')).toContain('?ssl-mode=preferred&timezone=UTC%2B5%3A45');
  await world.writeConfig({ t: { table: 't', key: 't:{id}' } }, { redis, sql });
  expect(await world.keyrow(['diff', '--json'])).toMatchObject({
    status: 0,
    lines: [{ equal: 1 }],
    stderr: expect.stringMatching(named),
  });
});

test('they work on a managed server that has no CONFIG, INFO, MONITOR or Lua', async ({ world }) => {
  await stock(world);
  const rights = ['+@read', '+@connection', '+@write', '+@transaction', '-@dangerous', '-@scripting'];
  await world.redis.acl('SETUSER', 'managed', 'on', '>pw', '~*', ...rights);
  await world.writeConfig(MAPPINGS, { redis: world.redisUrl.replace('//', '//managed:pw@') });
  await compareRepairAndUndo(world);
});

test('they work through a tunnel that keyrow init set up, which wrote no password', async ({ world }) => {
  await stock(world);
  const { settings } = await startSshd(world);
  await world.redis.config('SET', 'requirepass', 'hunter2');
  const init = [
    ...['init', '--redis', world.redisUrl.replace('//', '//:hunter2@'), '--sql', world.sqlUrl],
    ...['--ssh', `${settings.user}@${settings.host}:${settings.port}`, '--ssh-key', settings.key],
  ];
  expect(await world.keyrow(init)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/host key is SHA256:.*--trust/),
  });
  expect(await world.keyrow([...init, '--trust'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('REDIS_PASSWORD'),
  });
  expect(await readFile(world.configPath, 'utf8')).not.toContain('hunter2');
  expect(await world.keyrow(['diff'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('REDIS_PASSWORD is not set'),
  });

  await world.redis.config('SET', 'requirepass', '');
  await world.writeConfig(MAPPINGS, {
    redis: { url: world.redisUrl, ssh: settings },
    sql: { url: world.sqlUrl, ssh: settings },
  });
  await compareRepairAndUndo(world);
});

test('an engine follows the binary log through a tunnel, and the process ends cleanly', async ({ world }) => {
  await stock(world);
  const ssh = (await startSshd(world)).settings;
  const products = { ...MAPPINGS.products, sync: { feed: 'binlog' } };
  await world.writeConfig({ products }, { redis: { url: world.redisUrl, ssh }, sql: { url: world.sqlUrl, ssh } });
  const engine = await world.startKeyrow(['run', '--json', '--trust']);
  await engine.printed(/"live"/);
  await world.query('UPDATE products SET price = 11 WHERE id = 1');
  await expect.poll(() => world.redis.hget('product:1', 'price')).toBe('11');
  expect((await engine.stop()).status).toBe(0);
});

import { expect } from 'vitest';
import { addProducts, PRODUCTS } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

const AT_ONCE = ['--settle', '0s'];

test('a stale price is found, previewed, repaired, listed and undone', async ({ world }) => {
  await addProducts(world, 3);
  await world.query('UPDATE products SET price = 12.5 WHERE id = 2');
  await world.writeConfig({
    products: { ...PRODUCTS, coverage: 'full' },
    unsure: { table: 'products', key: 'other:{id}' },
  });
  expect(await world.keyrow(['diff', ...AT_ONCE])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/different +product:2 +price +9.90 +12.50\nproducts: 2 equal, 1 different/),
  });
  expect(await world.keyrow(['reconcile', ...AT_ONCE])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Nothing was written'),
  });
  expect(await world.redis.hget('product:2', 'price')).toBe('9.90');

  const { status, lines } = await world.keyrow(['reconcile', '--apply', '--json', ...AT_ONCE]);
  expect(status).toBe(0);
  expect(lines).toMatchObject([
    { type: 'action', key: 'product:2', action: 'write' },
    { type: 'summary', mapping: 'products', planned: 1, applied: 1 },
  ]);
  expect(await world.redis.hget('product:2', 'price')).toBe('12.50');
  const [{ run }] = (await world.keyrow(['history', '--json'])).lines;
  expect(run).toBe(lines[1].run);
  expect((await world.keyrow(['undo', run, '--apply'])).status).toBe(0);
  expect(await world.redis.hget('product:2', 'price')).toBe('9.90');
});

test('sync copies just the named records', async ({ world }) => {
  await addProducts(world, 3, { cached: false });
  await world.writeConfig({ products: PRODUCTS });
  const sync = (...keys) =>
    world.keyrow(['sync', 'products', '--to', 'redis', '--apply', ...keys.flatMap((key) => ['--key', key])]);
  expect(await sync('product:1', 'nonsense')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"nonsense" is not a record'),
  });
  expect(await sync('product:1', '3', '4')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/product:4 +Has no row/),
  });
  expect((await world.redis.keys('*')).sort()).toEqual(['product:1', 'product:3']);
});

test('values cannot drive the terminal, and bytes that are not UTF-8 are escaped', async ({ world }) => {
  await addProducts(world, 2);
  await world.query('ALTER TABLE products ADD code VARBINARY(9)');
  await world.redis
    .pipeline()
    .hset('product:1', 'name', '\x1b[2J\u009b')
    .hset('product:2', 'code', Buffer.from([0x92, 0x78]))
    .exec();
  await world.writeConfig({ products: PRODUCTS });
  expect((await world.keyrow(['diff', ...AT_ONCE])).stdout).toContain('\\x1b[2J\\u009b');
  const { stdout, lines } = await world.keyrow(['diff', '--json', ...AT_ONCE]);
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(
    lines
      .slice(0, 2)
      .map((line) => line.fields[0].redis)
      .sort(),
  ).toEqual(['\x1b[2J\u009b', '\\x92x']);
});

test('bad arguments and a server that goes away end with status 2 and a cause', async ({ world }) => {
  await addProducts(world, 1);
  await world.query('UPDATE products SET stock = 0');
  await world.writeConfig({ products: PRODUCTS });
  for (const [args, cause] of [
    [['diff', 'nope'], /no mapping "nope"/],
    [['diff', '--settle', '5'], /duration/],
    [['sync', 'products'], /--to/],
  ]) {
    expect(await world.keyrow(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  }
  const command = await world.startKeyrow(['diff', '--settle', '3s']);
  await expect.poll(() => world.redis.info('commandstats')).toContain('cmdstat_hgetall');
  await world.redisServer.kill();
  expect(await command.ended).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^keyrow: .*Redis at 127/),
  });
});

test('many mappings share one scan, and cost a few statements each', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  const mappings = {};
  for (let at = 0; at < 30; at++) {
    await world.query(`CREATE TABLE t${at} (id INT PRIMARY KEY, v INT); INSERT INTO t${at} VALUES (1, 1)`);
    await world.redis.hset(`t${at}:1`, 'v', at === 17 ? 2 : 1);
    mappings[`t${at}`] = { table: `t${at}`, key: `t${at}:{id}`, truth: 'sql' };
  }
  await world.redis.eval("for i = 1, 20000 do redis.call('SET', 'other:' .. i, 'x') end", 0);
  await world.writeConfig(mappings);
  const statements = async () => Number((await world.query("SHOW GLOBAL STATUS LIKE 'Questions'"))[0].Value);
  const before = await statements();
  const { stdout } = await world.keyrow(['reconcile', '--settle', '0s']);
  expect(stdout).toContain('t17:1');
  expect(Number(/cmdstat_scan:calls=(\d+)/.exec(await world.redis.info('commandstats'))[1])).toBeLessThan(50);
  expect((await statements()) - before).toBeLessThan(30 * 20);
});

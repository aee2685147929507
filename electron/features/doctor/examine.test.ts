import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { postgresTest, test } from '../../testing/test.ts';
import { examine } from './examine.ts';

const PRODUCTS = { table: 'products', key: 'product:{id}', truth: 'sql' };
const LAYOUTS = {
  products: PRODUCTS,
  names: { ...PRODUCTS, key: 'name:{id}', layout: 'string', value: 'name' },
  prices: { ...PRODUCTS, key: 'prices', layout: 'hash-field', member: '{id}', value: 'price' },
  ranks: { ...PRODUCTS, key: 'ranks', layout: 'zset-member', member: '{id}', value: 'price' },
};

async function shop(world) {
  await world.query(
    "CREATE TABLE products (id INT PRIMARY KEY, name TEXT, price INT); INSERT INTO products VALUES (1, 'pen', 5)",
  );
  await world.redis.hset('product:1', { name: 'pen', price: 5 });
  await world.redis.set('name:1', 'pen');
  await world.redis.hset('prices', 1, 5);
  await world.redis.zadd('ranks', 5, 1);
}

const problems = async (workspace) =>
  (await examine(workspace)).flatMap(({ checks }) => checks).filter(({ status }) => status !== 'passed');

async function redisUser(world, ...rules) {
  await world.redis.acl('SETUSER', 'app', 'on', '>secret', '+@connection', '+acl|whoami', ...rules);
  return { redis: world.redisUrl.replace('//', '//app:secret@') };
}

/** Applies each fix as it is printed, until none is left. Resolves to the fixes. */
async function followFixes(workspace, apply) {
  const applied = [];
  for (let [problem] = await problems(workspace); problem; [problem] = await problems(workspace)) {
    expect(applied, problem.detail).not.toContain(problem.fix);
    applied.push(problem.fix);
    await apply(problem.fix);
  }
  return applied;
}

test('a sound set-up passes, and checking it writes nothing', async ({ world, open }) => {
  await shop(world);
  const changes = async () => /rdb_changes_since_last_save:\d+/.exec(await world.redis.info('persistence'))[0];
  const before = await changes();
  expect(await problems(await open(LAYOUTS))).toEqual([]);
  expect(await problems(await open({ saved: { ...PRODUCTS, truth: 'redis' } }))).toEqual([]);
  expect(await changes()).toBe(before);
  expect(await world.query('SHOW TABLES')).toHaveLength(1);
  expect(await world.query('SELECT * FROM products')).toEqual([{ id: 1, name: 'pen', price: 5 }]);
});

test('so it does on a cluster', async ({ world, open }) => {
  await useCluster(world);
  await shop(world);
  expect(await problems(await open(LAYOUTS))).toEqual([]);
});

test('the ACL fixes, followed from no rights, lead to a user who can repair', async ({ world, open }) => {
  await shop(world);
  await world.redis.hset('product:1', 'price', 6);
  const workspace = await open({ products: { ...PRODUCTS, coverage: 'full' } }, await redisUser(world));
  // Redis 6 shows a user's rights only to a transaction.
  if (workspace.redis.version.startsWith('6.')) await world.redis.acl('SETUSER', 'app', '+multi');
  expect(await followFixes(workspace, (fix) => world.redis.call(...fix.split(' ')))).toEqual([
    'ACL SETUSER app +scan +type +pttl +hgetall',
    'ACL SETUSER app ~product:*',
    'ACL SETUSER app +eval',
    'ACL SETUSER app +hlen +hmget +hset +hdel +del +pexpire',
  ]);
  const { status, stderr } = await world.keyrow(['reconcile', '--apply', '--settle', '10ms']);
  expect(status, stderr).toBe(0);
  expect(await world.redis.hget('product:1', 'price')).toBe('5');
});

test('without Lua, rights are learnt from a transaction that never runs', async ({ world, open }) => {
  await shop(world);
  const workspace = await open(LAYOUTS, await redisUser(world, '~*', '+@all', '-@scripting', '-zrem'));
  expect(await problems(workspace)).toMatchObject([{ status: 'failed', fix: 'ACL SETUSER app +zrem' }]);
  expect(await world.redis.dbsize()).toBe(4);
  await world.redis.acl('SETUSER', 'app', '+zrem', '-exec');
  expect(await problems(workspace)).toHaveLength(4);
});

test('the GRANT fixes lead to an account that can save rows', async ({ world, open }) => {
  await shop(world);
  const user = `${world.database}_doctor`;
  await world.query(
    `CREATE USER ${user}@'127.0.0.1'; CREATE TABLE other (id INT); GRANT SELECT ON other TO ${user}@'127.0.0.1'`,
  );
  const workspace = await open({ saved: { ...PRODUCTS, truth: 'redis' } }, { sql: world.sqlUrl.replace('root', user) });
  const fixes = await followFixes(workspace, (fix) => world.query(fix));
  expect(fixes.map((fix) => fix.split(' ON ')[0])).toEqual(['GRANT SELECT', 'GRANT INSERT, UPDATE, DELETE']);
});

postgresTest('so they do on PostgreSQL, under row-level security and for an engine', async ({ world, open }) => {
  await shop(world);
  const user = `${world.database}_doctor`;
  await world.query(
    `CREATE USER ${user}; ALTER TABLE products ENABLE ROW LEVEL SECURITY; REVOKE ALL ON SCHEMA public FROM PUBLIC`,
  );
  const saved = { ...PRODUCTS, table: 'public.products', truth: 'redis', sync: { feed: 'schedule', every: '1h' } };
  const workspace = await open({ saved }, { sql: world.sqlUrl.replace('postgres@', `${user}@`) });
  const fixes = await followFixes(workspace, (fix) => world.query(fix));
  expect(fixes).toEqual(
    [/ON SCHEMA.*SELECT.*BYPASSRLS/s, /INSERT, UPDATE, DELETE/, /CREATE/].map((fix) => expect.stringMatching(fix)),
  );
});

test('mistakes in mappings and risky server settings are named', async ({ world, open }) => {
  await shop(world);
  await world.redis.config('SET', 'maxmemory-policy', 'allkeys-lru');
  const detailsOf = async (settings) =>
    (await problems(await open({ one: { ...PRODUCTS, ...settings } })))
      .map(({ status, detail, fix }) => `${status}: ${detail} ${fix}`)
      .join('\n');
  expect(await detailsOf({ key: 'product:{sku}' })).toMatch(/^failed: .*no column "sku"/);
  expect(await detailsOf({ key: 'item:{id}' })).toMatch(/^warning: .*no key like item:\{id\}/);
  expect(await detailsOf({ layout: 'json' })).toMatch(/^warning: .*all unreadable/);
  expect(await detailsOf({ truth: undefined })).toMatch(/^warning: .*no truth/);
  expect(await detailsOf({ truth: 'redis' })).toMatch(
    /^warning: .*allkeys-lru.*CONFIG SET maxmemory-policy noeviction/,
  );
});

test("keyrow doctor includes an engine's needs, and exits 1 until they are met", async ({ world }) => {
  await shop(world);
  await world.writeConfig({ saved: { ...PRODUCTS, truth: 'redis', sync: { feed: 'keyspace' } } });
  const { status, lines } = await world.keyrow(['doctor', '--json']);
  const failed = lines.filter((line) => line.status === 'failed');
  expect([status, failed]).toMatchObject([
    1,
    [{ mapping: 'saved', fix: expect.stringContaining('notify-keyspace-events') }],
  ]);
  expect(await world.redis.config('GET', 'notify-keyspace-events')).toEqual(['notify-keyspace-events', '']);

  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  expect(await world.keyrow(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Failed: 0.') });
});

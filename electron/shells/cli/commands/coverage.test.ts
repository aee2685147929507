import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { addProducts, PRODUCTS } from '../../../testing/records.ts';
import { test } from '../../../testing/test.ts';

async function families(world) {
  const { status, lines } = await world.keyrow(['coverage', '--json']);
  expect(status).toBe(0);
  return Object.fromEntries(lines.map(({ pattern, keys, mapping, reason }) => [pattern, [keys, mapping ?? reason]]));
}

test('a key is covered only if its mapping compares it, also where mappings share a prefix', async ({ world }) => {
  await world.query(`CREATE TABLE users (name VARCHAR(20) PRIMARY KEY, age INT);
    INSERT INTO users VALUES ('ann', 1), ('bob', 2), ('sso:cy', 3)`);
  await addProducts(world, 3);
  const keys = ['user:ann', 'user:sso:cy', 'user:ann:age', 'user:ann:cart', 'product:all', 'order:1', 'keyrow:state'];
  await world.redis.mset(Object.fromEntries(keys.map((key) => [key, 'x'])));
  await world.redis.xadd('events', '*', 'a', 1);
  const user = { table: 'users', layout: 'string', value: 'age' };
  await world.writeConfig({
    products: PRODUCTS,
    users: { ...user, key: 'user:{name}' },
    ages: { ...user, key: 'user:{name}:age' },
    orders: { table: 'missing', key: 'order:{id}' },
  });
  expect(await families(world)).toEqual({
    'product:*': [3, 'products'],
    'user:*': [2, 'users'],
    'user:*:age': [1, 'ages'],
    'user:ann:cart': [1, 'They fit the key template of users, but are not its records.'],
    'product:all': [1, 'They fit the key template of products, but are not its records.'],
    'order:*': [1, expect.stringMatching(/^Mapping "orders".*no table "missing"/)],
    events: [1, 'They are streams, which Keyrow does not compare.'],
  });
});

test('lists, counts, queries and Java keys are covered as rows are', async ({ world }) => {
  await world.query('CREATE TABLE posts (id INT PRIMARY KEY, board INT); INSERT INTO posts VALUES (1, 1)');
  await world.redis.mset({ 'posts:total': 1, 'q:9f3a': '[{"id":1}]', 'board:1': 1 });
  await world.redis.set(Buffer.from('\xac\xed\0\x05t\0\x06post:1', 'latin1'), 1);
  const query = 'SELECT board, COUNT(*) AS posts FROM posts GROUP BY board';
  await world.writeConfig({
    total: { table: 'posts', key: 'posts:total', layout: 'string', rows: 'count' },
    results: { table: 'posts', key: 'q:{*}', layout: 'json', rows: 'any' },
    boards: { query, key: 'board:{board}', layout: 'string', value: 'posts' },
    posts: { table: 'posts', key: 'post:{id}', layout: 'string', value: 'board' },
  });
  expect(await families(world)).toEqual({
    'posts:total': [1, 'total'],
    'q:*': [1, 'results'],
    'board:*': [1, 'boards'],
    '*post:*': [1, 'posts'],
  });
});

test('coverage needs no mapping, and no MySQL', async ({ world }) => {
  await addProducts(world, 20);
  await world.writeConfig({});
  expect(await families(world)).toEqual({ 'product:*': [20, expect.stringContaining('suggested mapping products')] });
  await world.writeConfig({}, { sql: undefined });
  expect(await families(world)).toEqual({ 'product:*': [20, 'This workspace has no SQL connection.'] });
});

test('a diff that compared nothing fails while Redis holds keys, and is never green', async ({ world }) => {
  await addProducts(world, 3);
  const wrong = { ...PRODUCTS, key: 'products:{id}' };
  await world.writeConfig({ wrong });
  const refused = await world.keyrow(['diff', '--report', 'drift.html']);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('product:* (3)') });
  expect(await readFile(join(world.folder, 'drift.html'), 'utf8')).toMatch(
    /product:\* \(3\).*"drift">Nothing to compare/s,
  );
  expect((await world.keyrow(['diff', '--allow-empty'])).status).toBe(0);

  await world.writeConfig({ wrong, products: PRODUCTS });
  await world.redis.set('session:1', 'x');
  expect(await world.keyrow(['diff'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/wrong: nothing to compare.*products: 3 equal.*these keys: session:\* \(1\)/s),
  });

  await world.redis.flushdb();
  await world.redis.set('keyrow:state', 'x');
  expect(await world.keyrow(['diff'])).toMatchObject({ status: 0, stderr: '' });
});

test('an empty database is named beside the one that has the keys', async ({ world }) => {
  await world.redis.select(2);
  await addProducts(world, 3);
  await world.writeConfig({ products: PRODUCTS });
  const stderr = expect.stringContaining('Redis database 0 is empty, but database 2 has 3 keys');
  expect(await world.keyrow(['diff'])).toMatchObject({ status: 2, stderr });
  expect(await world.keyrow(['coverage'])).toMatchObject({ status: 0, stderr });
  expect(await world.keyrow(['suggest'])).toMatchObject({ status: 0, stderr });
});

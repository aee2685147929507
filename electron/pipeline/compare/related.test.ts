import { expect } from 'vitest';
import { addOrders, cacheOrders, ORDERS } from '../../testing/orders.ts';
import { applied, compare, copying, reconciling, undoing } from '../../testing/records.ts';
import { onlyOnMysql, test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { changesPage } from '../history/runs.ts';
import { compareRecords } from './compare-records.ts';
import { viewRecord } from './record-view.ts';

const fieldsOf = ({ findings }) =>
  Object.fromEntries(
    findings.map(({ label, fields }) => [label, fields.map(({ field, problem }) => [field, problem].join(' ').trim())]),
  );

test('a change to any table of a record is found, by its path', async ({ world, open }) => {
  await addOrders(world, 9);
  await cacheOrders(world);
  const workspace = await open({ orders: ORDERS });
  expect(await compare(workspace)).toMatchObject({ equal: 9, drift: {}, notCompared: [] });

  await world.query(`UPDATE order_lines SET quantity = 9 WHERE id = 11; DELETE FROM order_lines WHERE id = 21;
    INSERT INTO order_lines VALUES (39, 3, 'new', 1); UPDATE orders SET customer_id = NULL WHERE id = 4;
    UPDATE customers SET name = 'Renamed' WHERE id = 5; UPDATE countries SET name = 'Elsewhere' WHERE code = 'C6';
    DELETE FROM order_tags WHERE order_id = 7 AND tag_id = 1; UPDATE customers SET secret = 'x'`);
  expect(fieldsOf(await compare(workspace))).toEqual({
    'order:1': ['lines[id=11].quantity'],
    'order:2': ['lines[id=21] extra'],
    'order:3': ['lines[id=39] missing'],
    'order:4': ['countryName', 'customer extra'],
    'order:5': ['customer.name'],
    'order:6': ['countryName'],
    'order:7': ['tags[0] extra'],
  });
});

test('a record with related rows is evicted whole, and undo brings it back', async ({ world, open }) => {
  await addOrders(world, 3);
  await cacheOrders(world);
  const workspace = await open({ orders: ORDERS });
  const before = await world.redis.get('order:2');
  await world.query('UPDATE order_lines SET quantity = 9 WHERE id = 21');
  const { run } = await applied(reconciling(workspace));
  expect((await world.redis.keys('order:*')).sort()).toEqual(['order:1', 'order:3']);
  const { rows } = await changesPage(workspace, run, { offset: 0, limit: 9 });
  expect(rows[0].fields.map(({ name }) => name)).toEqual(expect.arrayContaining(['total', 'lines']));
  expect((await applied(copying(workspace, 'redis'))).reasons['order:2']).toMatch(/^Holds related rows/);
  await applied(undoing(workspace, run));
  expect(await world.redis.get('order:2')).toBe(before);
});

test('the record view sets each item beside its row', async ({ world, open }) => {
  await addOrders(world, 1);
  await cacheOrders(world);
  await world.query(
    "UPDATE order_lines SET quantity = 9 WHERE id = 11; INSERT INTO order_lines VALUES (19, 1, 'new', 1)",
  );
  const { related } = await viewRecord(await bindMapping(await open({ orders: ORDERS }), 'orders'), { key: 'order:1' });
  const verdicts = related.flatMap(({ items }) => items.map(({ path, verdict }) => `${path} ${verdict}`));
  expect(verdicts).toEqual([
    'customer same',
    'lines[id=11] different',
    'lines[id=12] same',
    'lines[id=19] missing',
    'tags[0] same',
    'tags[1] same',
  ]);
});

test('what nothing checks is named, and what was not loaded is no drift', async ({ world, open }) => {
  await addOrders(world, 2);
  await cacheOrders(world, ({ customer, lines, ...order }) =>
    order.id === 1
      ? { ...order, customer, badge: 'new', lines: lines.map((line) => ({ ...line, discount: 1 })) }
      : { ...order, lines },
  );
  expect(await compare(await open({ orders: ORDERS }))).toMatchObject({
    equal: 2,
    notCompared: ['badge', 'customer', 'lines[].discount'],
  });
});

test('items without ids are a multiset', async ({ world, open }) => {
  await addOrders(world, 3);
  await world.query("UPDATE order_lines SET sku = 'same', quantity = 1");
  const line = { sku: 'same', quantity: 1 };
  const cached = [[line, line], [line], [{ ...line, quantity: 2 }, line]];
  for (const [at, lines] of cached.entries()) await world.redis.set(`lines:${at + 1}`, JSON.stringify(lines));
  const lines = { table: 'order_lines', key: 'lines:{order_id}', layout: 'json', rows: 'list' };
  expect(fieldsOf(await compare(await open({ lines })))).toEqual({
    'lines:2': ['[id=22] missing'],
    'lines:3': ['[0].quantity'],
  });
});

async function addPosts(world) {
  if (world.dialect === 'postgres') await world.query('CREATE EXTENSION citext');
  const caseBlind = world.dialect === 'postgres' ? 'citext' : 'VARCHAR(10)';
  await world.query(`CREATE TABLE posts (id INT PRIMARY KEY, board ${caseBlind}, status VARCHAR(8), score INT, KEY (board));
    INSERT INTO posts VALUES (1, 'a', 'open', 9), (2, 'a', 'open', 7), (3, 'a', 'open', 7), (4, 'A', 'open', 7),
      (5, 'a', 'open', 1), (6, 'a', 'closed', 99), (7, 'b', 'open', 1)`);
}
const POSTS = { table: 'posts', where: "status = 'open'", truth: 'sql' };
const TOP = { ...POSTS, rows: 'list', value: 'id', orderBy: 'score DESC', limit: 3 };

test.for([
  ['[1,2,3]', undefined],
  ['[1,4,2]', undefined],
  ['1,3,4', undefined],
  ['[2,1,3]', ['[id=1] order']],
  ['[1,2]', ['[id=3] missing']],
  ['[1,2,3,4]', ['[id=4] extra']],
  ['[1,2,5]', ['[id=5] extra', '[id=3] missing']],
  ['[2,3,4]', ['[id=4] extra', '[id=1] missing']],
])('rows that tie may come in any order, also at the limit: %s', async ([cached, problems], { world, open }) => {
  await addPosts(world);
  await world.redis.set('top:a', cached);
  const found = fieldsOf(await compare(await open({ top: { ...TOP, key: 'top:{board}', layout: 'json' } })))['top:a'];
  expect(found?.map((problem) => problem.replace(/[234]\] missing/, '3] missing'))).toEqual(problems);
});

test('a list is right however many rows tie at its limit', async ({ world, open }) => {
  await addPosts(world);
  await world.query('INSERT INTO posts VALUES ?', [Array.from({ length: 90 }, (_, at) => [100 + at, 'c', 'open', 5])]);
  await world.redis.set('top:c', '[189,100,150]');
  expect(await compare(await open({ top: { ...TOP, key: 'top:{board}', layout: 'json' } }))).toMatchObject({
    equal: 1,
  });
});

test.for(['list', 'set'])('a Redis %s is compared, evicted and brought back', async (layout, { world, open }) => {
  await addPosts(world);
  const add = layout === 'list' ? 'rpush' : 'sadd';
  const read = async (key) =>
    layout === 'list' ? world.redis.lrange(key, 0, -1) : (await world.redis.smembers(key)).sort();
  await world.redis.multi()[add]('ids:a', 5, 4, 3, 2, 1)[add]('ids:b', 7, 8).expire('ids:b', 1000).exec();
  const workspace = await open({ ids: { ...POSTS, key: 'ids:{board}', layout, rows: 'list', value: 'id' } });
  expect(fieldsOf(await compare(workspace))).toEqual({ 'ids:b': ['[id=8] extra'] });
  const { run } = await applied(reconciling(workspace));
  expect(await world.redis.keys('ids:*')).toEqual(['ids:a']);
  await applied(undoing(workspace, run));
  expect([await read('ids:b'), (await world.redis.ttl('ids:b')) > 0]).toEqual([['7', '8'], true]);
});

test('counts go by the collation of their column, and 0 equals no rows', async ({ world, open }) => {
  await addPosts(world);
  await world.redis.mset(
    'count:a',
    5,
    'count:A',
    5,
    'count:b',
    2,
    'count:none',
    0,
    'count:a:lock',
    1,
    'total',
    6,
    'page',
    '{"total":7}',
  );
  const count = { ...POSTS, layout: 'string', rows: 'count' };
  const workspace = await open({
    each: { ...count, key: 'count:{board}' },
    all: { ...count, key: 'total' },
    page: { ...count, key: 'page', layout: 'json', at: 'total' },
  });
  expect(await compare(workspace)).toMatchObject({
    equal: 3,
    skipped: 1,
    drift: { 'count:b': 'different COUNT(posts)' },
  });
  expect(await compare(workspace, { name: 'all' })).toMatchObject({ equal: 1 });
  expect(await compare(workspace, { name: 'page' })).toMatchObject({ drift: { page: 'different COUNT(posts)' } });
});

test('with full coverage, a group of rows without a key is found', async ({ world, open }) => {
  await addPosts(world);
  await world.query('DELETE FROM posts WHERE id = 4');
  await world.redis.sadd('ids:b', 7);
  const ids = { ...POSTS, key: 'ids:{board}', layout: 'set', rows: 'list', value: 'id', coverage: 'full' };
  expect(await compare(await open({ ids }))).toMatchObject({ equal: 1, drift: { 'ids:a': 'onlySql' } });
});

test('rows: any checks the rows that a value names, and says that it cannot know which belong', async ({
  world,
  open,
}) => {
  await addPosts(world);
  const page = (...items) => JSON.stringify({ page: 1, items });
  await world.redis.mset(
    'q:x1',
    page({ id: 1, score: 9 }, { id: 7, score: 1 }),
    'q:x2',
    page({ id: 2, score: 0 }),
    'q:x3',
    page({ id: 70, score: 0 }),
  );
  const found = await compare(
    await open({
      q: {
        table: 'posts',
        key: 'q:{*}',
        layout: 'json',
        rows: 'any',
        at: 'items',
        fields: { id: 'id', score: 'score' },
      },
    }),
  );
  expect(fieldsOf(found)).toEqual({ 'q:x2': ['items[id=2].score'], 'q:x3': ['items[id=70] extra'] });
  expect(found.notCompared).toEqual(['items[]', 'page']);
});

test('a query stands in place of a table', async ({ world, open }) => {
  await addPosts(world);
  await world.redis.mset('score:open', 32, 'score:closed', 98);
  const query = 'SELECT status, SUM(score) AS total FROM posts GROUP BY status;';
  const workspace = await open({
    scores: { query, key: 'score:{status}', layout: 'string', value: 'total', truth: 'sql' },
  });
  expect(await compare(workspace)).toMatchObject({ equal: 1, drift: { 'score:closed': 'different total' } });
  await applied(reconciling(workspace));
  expect(await world.redis.keys('score:*')).toEqual(['score:open']);
});

test('values names the codes of a column; a pair that it lists on neither side is not compared', async ({
  world,
  open,
}) => {
  await world.query(
    'CREATE TABLE members (id INT PRIMARY KEY, tier INT); INSERT INTO members VALUES (1, 0), (2, 1), (3, 2), (4, 2)',
  );
  for (const [at, tier] of ['BRONZE', 'BRONZE', 'GOLD', 'SILVER'].entries())
    await world.redis.hset(`m:${at + 1}`, { tier });
  const found = await compare(
    await open({ m: { table: 'members', key: 'm:{id}', values: { tier: ['BRONZE', 'SILVER'] } } }),
  );
  expect(found).toMatchObject({ drift: { 'm:2': 'different tier', 'm:4': 'different tier' }, notCompared: ['tier'] });
});

test('orders with gaps between their ids get only their own rows', async ({ world, open }) => {
  await addOrders(world, 90);
  await cacheOrders(world);
  await world.redis.del([10, 40, 41, 70].map((id) => `order:${id}`));
  await world.query('UPDATE order_lines SET quantity = 9 WHERE id IN (401, 421)');
  const bound = await bindMapping(await open({ orders: ORDERS }), 'orders');
  const keys = (await world.redis.keys('order:*')).sort((a, b) => a.slice(6) - b.slice(6));
  const comparisons = await compareRecords(
    bound,
    keys.map((key) => ({ key })),
  );
  expect(comparisons.filter(({ status }) => status !== 'equal').map(({ ref }) => ref.key)).toEqual(['order:42']);
  expect((await compare(await open({ orders: { ...ORDERS, coverage: 'full' } }))).drift).toEqual({
    ...Object.fromEntries([10, 40, 41, 70].map((id) => [`order:${id}`, 'onlySql'])),
    'order:42': expect.stringMatching(/^different/),
  });
});

onlyOnMysql(test)('a reference with leading zeros finds its parent among many', async ({ world, open }) => {
  await world.query(`CREATE TABLE shelves (id INT PRIMARY KEY, name VARCHAR(9));
    CREATE TABLE books (id INT PRIMARY KEY, shelf_code VARCHAR(9))`);
  const ids = Array.from({ length: 60 }, (_, at) => at + 1);
  await world.query('INSERT INTO shelves VALUES ?; INSERT INTO books VALUES ?', [
    ids.map((id) => [id, `shelf ${id}`]),
    ids.map((id) => [id, `0${id}`]),
  ]);
  const bookOf = (id) => JSON.stringify({ id, shelf_code: `0${id}`, shelf: { id, name: `shelf ${id}` } });
  await world.redis.mset(ids.flatMap((id) => [`book:${id}`, bookOf(id)]));
  const related = { shelf: { table: 'shelves', join: { shelf_code: 'id' } } };
  const books = { table: 'books', key: 'book:{id}', layout: 'json', truth: 'sql', coverage: 'full', related };
  const { equal, drift } = await compare(await open({ books }));
  expect([equal, drift]).toEqual([60, {}]);
});

test('a batch costs a statement for each relation, not for each record', async ({ world, open }) => {
  await addOrders(world, 300);
  await cacheOrders(world);
  const bound = await bindMapping(await open({ orders: ORDERS }), 'orders');
  const { sql } = bound.table;
  const [snapshot, statements] = [sql.snapshot, []];
  sql.snapshot = (work) => snapshot((rows) => work((statement) => statements.push(statement) && rows(statement)));
  const rows = await bound.records.byIds(Array.from({ length: 300 }, (_, at) => [String(at + 1)]));
  expect([rows.filter(Boolean).length, statements.length]).toEqual([300, 5]);
});

test('a list of more rows than a record may hold is unreadable, and its neighbours are compared', async ({
  world,
  open,
}) => {
  await world.query(`CREATE TABLE follows (a INT, b INT, PRIMARY KEY (a, b)); CREATE TABLE n (n INT);
    INSERT INTO n VALUES ${Array.from({ length: 320 }, (_, n) => `(${n})`)};
    INSERT INTO follows SELECT 1, x.n * 320 + y.n FROM n x, n y; INSERT INTO follows VALUES (2, 5)`);
  await world.redis.multi().sadd('f:1', 1).sadd('f:2', 5).exec();
  const { equal, findings } = await compare(
    await open({ f: { table: 'follows', key: 'f:{a}', layout: 'set', rows: 'list', value: 'b' } }),
  );
  expect([equal, findings]).toMatchObject([
    1,
    [{ label: 'f:1', status: 'unreadable', reason: expect.stringContaining('100,000 rows') }],
  ]);
});

test.for([
  [{ fields: { name: 'client.name' } }, /"client.name" is no column of orders.*Such relations: customer/],
  [{ related: { x: { table: 'nowhere', join: { id: 'id' } } } }, /no table "nowhere"/],
  [{ related: { x: { table: 'customers', join: { client_id: 'id' } } } }, /orders has no column "client_id"/],
  [
    {
      fields: undefined,
      related: { x: { table: 'customers', join: { id: 'id' }, where: '1); DELETE FROM orders; (' } },
    },
    /one SQL expression/,
  ],
  [
    { related: { x: { table: 'tags', join: { id: 'id' }, many: true, orderBy: 'id', limit: 200_000 } } },
    /at most 100000/,
  ],
  [{ related: { x: { table: 'tags', join: { id: 'id' }, many: true, limit: 5 } } }, /needs orderBy/],
  [{ truth: 'redis' }, /takes only truth: sql/],
  [{ table: undefined, query: 'DELETE FROM orders' }, /one SELECT that only reads/],
  [{ table: undefined, query: 'SELECT 1 AS id INTO @x' }, /one SELECT that only reads/],
  [{ table: undefined, query: 'SELECT total FROM orders' }, /query has no column "id"/],
  [{ table: undefined, query: 'SELECT id FROM orders', key: 'orders' }, /The key names no column/],
])('settings that do not fit are refused with the cause: %j', async ([settings, message], { world, open }) => {
  await addOrders(world, 1);
  await expect(
    (async () => bindMapping(await open({ orders: { ...ORDERS, ...settings } }), 'orders'))(),
  ).rejects.toThrow(message);
});

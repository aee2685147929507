import { gunzipSync, gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { addProducts, applied, compare, copying, PRODUCTS, reconciling, undoing } from '../../testing/records.ts';
import { urlOfUser } from '../../testing/redis-clients.ts';
import { onlyOnMysql, test } from '../../testing/test.ts';

const MIRROR = { ...PRODUCTS, coverage: 'full' };

test('a cache is evicted unless that would lose a field, and undo restores it with its expiry', async ({
  world,
  open,
}) => {
  await addProducts(world, 3);
  await world.query('UPDATE products SET price = 1');
  await world.redis
    .pipeline()
    .expire('product:1', 5000)
    .hset('product:2', 'views', 3)
    .hset('product:3', '_class', 'a.B')
    .exec();
  const workspace = await open({ products: PRODUCTS });
  const { run } = await applied(reconciling(workspace));
  expect(await world.redis.keys('product:*')).toEqual(['product:2']);
  expect(await world.redis.hmget('product:2', 'price', 'views')).toEqual(['1.00', '3']);

  expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 3, skipped: 0 });
  expect(await world.redis.hgetall('product:1')).toEqual({ name: 'lamp 1', price: '9.90', stock: '5' });
  expect(await world.redis.ttl('product:1')).toBeGreaterThan(4000);
  expect(await world.redis.ttl('product:3')).toBe(-1);
  expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 0, skipped: 3, run: null });
});

test.for([
  ['hash', {}],
  ['json', {}],
  ['string', { value: 'name' }],
  ['hash-field', { key: 'all', member: '{id}' }],
  ['hash-field', { key: 'all:{id}', member: 'name', value: 'name' }],
  ['zset-member', { key: 'all', member: 'p{id}', value: 'price' }],
])('%s %o: drift of each kind is repaired and undone', async ([layout, settings], { world, open }) => {
  await addProducts(world, 4, { cached: false });
  const workspace = await open({ products: { ...MIRROR, layout, ttl: '1h', ...settings } });
  await applied(copying(workspace, 'redis'));
  await world.query(`UPDATE products SET name = '새 "램프"', price = 0.07 WHERE id = 1; UPDATE products SET id = 9 WHERE id = 2;
    UPDATE products SET name = NULL, price = NULL WHERE id = 3`);
  const { drift } = await compare(workspace);
  expect(
    Object.values(drift)
      .map((line) => line.split(' ')[0])
      .sort(),
  ).toEqual(['different', 'different', 'onlyRedis', 'onlySql']);

  const { run } = await applied(reconciling(workspace));
  expect(await compare(workspace)).toMatchObject({ findings: [], equal: 4 });
  for (const key of await world.redis.keys('*')) expect(await world.redis.ttl(key)).toBeGreaterThan(3000);
  expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 4, skipped: 0 });
  expect((await compare(workspace)).drift).toEqual(drift);
});

test.for([
  ['Lua', '+@all'],
  ['WATCH', '-@scripting'],
])('guarded by %s, nothing newer is overwritten', async ([, rule], { world, open }) => {
  await addProducts(world, 5);
  await world.query('UPDATE products SET stock = 6');
  await world.redis.hset('product:5', Buffer.from([0xff, 0]), Buffer.from([0xfe, 34, 92]));
  const plan = await reconciling(await open({ products: MIRROR }, { redis: await urlOfUser(world, rule) }));
  await world.redis.hset('product:1', 'stock', 7);
  await world.query('UPDATE products SET stock = 8 WHERE id = 2');
  await world.redis.del('product:3');
  const application = await world.connectSql();
  await application.query('BEGIN; UPDATE products SET stock = 9 WHERE id = 4');

  const outcome = await applied(plan);
  expect(outcome).toMatchObject({ applied: 1, skipped: 4, failed: 0 });
  expect(outcome.reasons['product:4']).toMatch(/Another transaction/);
  const stocks = await Promise.all([1, 2, 3, 4, 5].map((id) => world.redis.hget(`product:${id}`, 'stock')));
  expect(stocks).toEqual(['7', '5', null, '5', '6']);
});

test('a stalled Redis does not block the application, and the late write is taken back', async ({ world, open }) => {
  await addProducts(world, 1, { cached: false });
  const plan = await copying(await open({ products: PRODUCTS }), 'redis');
  await world.redis.client('PAUSE', 20_000, 'WRITE');
  const applying = applied(plan);
  await expect.poll(() => world.redis.info('clients')).toMatch(/blocked_clients:1/);
  await world.query('UPDATE products SET stock = 0');
  await world.redis.client('UNPAUSE');
  expect(await applying).toMatchObject({ applied: 0, skipped: 1 });
  expect(await world.redis.exists('product:1')).toBe(0);
});

onlyOnMysql(test)("new and rewritten hashes follow the application's names and spellings", async ({ world, open }) => {
  await world.query(`CREATE TABLE users (id INT PRIMARY KEY, is_admin TINYINT(1), seen_at DATETIME(3), nick_name VARCHAR(9), age INT);
    INSERT INTO users VALUES (1, 1, '2026-01-02 09:00:00.5', NULL, NULL), (2, 0, '2026-01-01 09:00:00', 'b', NULL)`);
  await world.redis.hset('user:1', { _class: 'shop.User', isAdmin: 'False', seenAt: 1767225600000, age: '' });
  await applied(
    reconciling(await open({ users: { ...MIRROR, table: 'users', key: 'user:{id}', timezone: 'Asia/Seoul' } })),
  );
  expect(await world.redis.hgetall('user:1')).toEqual({
    _class: 'shop.User',
    isAdmin: 'True',
    seenAt: '1767312000500',
    age: '',
  });
  expect(await world.redis.hgetall('user:2')).toEqual({
    _class: 'shop.User',
    isAdmin: 'False',
    seenAt: '1767225600000',
    nickName: 'b',
    age: '',
  });
});

test("a compressed document keeps its spacing, its other members and Jackson's wrappers", async ({ world, open }) => {
  await addProducts(world, 2, { cached: false });
  const document = (price) =>
    `{ "@class": "a.P", "2": 1.10, "offer": {"@class":"a.O","price":["java.math.BigDecimal",${price}]}, "name": "lamp 1" }`;
  await world.redis.set('product:1', gzipSync(document('1.00')));
  await applied(
    reconciling(
      await open({ products: { ...MIRROR, layout: 'json', fields: { name: 'name', 'offer.price': 'price' } } }),
    ),
  );
  const read = async (key) => gunzipSync(await world.redis.getBuffer(key)).toString();
  expect(await read('product:1')).toBe(document('9.90'));
  expect(await read('product:2')).toBe(
    '{"@class":"a.P","offer":{"@class":"a.O","price":["java.math.BigDecimal",9.90]},"name":"lamp 2"}',
  );
});

test('a value that cannot be written back is evicted from a cache and reported in a mirror', async ({
  world,
  open,
}) => {
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, tags JSON); INSERT INTO t VALUES (1, '{"a": 2}')`);
  await world.redis.set('t:1', '{"extra":1,"tags":{"@class":"java.util.HashMap","a":1}}');
  const cache = { table: 't', key: 't:{id}', layout: 'json', truth: 'sql' };
  expect(await applied(reconciling(await open({ t: { ...cache, coverage: 'full' } })))).toMatchObject({
    applied: 0,
    failed: 1,
  });
  expect(await applied(reconciling(await open({ t: cache })))).toMatchObject({ applied: 1, failed: 0 });
  expect(await world.redis.exists('t:1')).toBe(0);
});

test('mass removal, a write to the truth and overlapping mappings are refused', async ({ world, open }) => {
  await addProducts(world, 300);
  await world.query('DELETE FROM products WHERE id > 149');
  const workspace = await open({ products: PRODUCTS });
  await expect(applied(reconciling(workspace))).rejects.toThrow(/remove 151 of 300/);
  await expect(applied(copying(workspace, 'sql'))).rejects.toThrow(/SQL is the truth/);
  const overlapping = await open({ products: PRODUCTS, again: { ...PRODUCTS, layout: 'json' } });
  await expect(reconciling(overlapping)).rejects.toThrow(/same Redis record/);
  expect(await world.redis.dbsize()).toBe(300);
  expect(await applied(reconciling(workspace), { force: true })).toMatchObject({ applied: 151 });
});

test('an edit to a mapping with a timestamp set stamps it in its own unit and spelling', async ({ world, open }) => {
  await addProducts(world, 2);
  await world.redis.del('product:2');
  await world.redis.zadd('changed', 1767225600000, '1');
  const workspace = await open({
    products: { ...PRODUCTS, truth: 'redis', sync: { feed: 'timestamps', zset: 'changed' } },
  });
  const before = Date.now();
  await applied(copying(workspace, 'redis'), { force: true });
  const score = Number(await world.redis.zscore('changed', '2'));
  expect(score).toBeGreaterThanOrEqual(before);
  expect(score).toBeLessThanOrEqual(Date.now());
});

test.for([
  ['hash', 'product:1', 'stock', {}],
  ['hash-field', 'all', '9', { key: 'all', member: '{id}', value: 'stock' }],
])(
  '%s: undoing an eviction restores the expiry of a field',
  async ([layout, key, field, settings], { world, open }) => {
    await addProducts(world, 1, { cached: false });
    await world.redis.hset(key, field, 4);
    const [fieldsExpire] = await world.redis.command('INFO', 'HPEXPIRE');
    const expiry = () => fieldsExpire && world.redis.call('HPEXPIRETIME', key, 'FIELDS', 1, field);
    if (fieldsExpire) await world.redis.call('HEXPIRE', key, 5000, 'FIELDS', 1, field);
    const before = await expiry();
    const workspace = await open({ products: { ...PRODUCTS, layout, ...settings } });
    const { run } = await applied(reconciling(workspace));
    expect(await world.redis.exists(key)).toBe(0);
    await applied(undoing(workspace, run));
    expect([await world.redis.hget(key, field), await expiry()]).toEqual(['4', before]);
  },
);

test('a run that is stopped with several batches under way accounts for every write', async ({ world, open }) => {
  await addProducts(world, 9000, { cached: false });
  const workspace = await open({ products: PRODUCTS });
  const stopping = new AbortController();
  const outcome = await applied(copying(workspace, 'redis'), {
    signal: stopping.signal,
    onBatch: () => stopping.abort(),
  });
  expect(outcome.applied).toBeGreaterThan(0);
  expect(outcome.applied).toBeLessThan(9000);
  expect(await world.redis.dbsize()).toBe(outcome.applied);
  await applied(undoing(workspace, outcome.run));
  expect(await world.redis.dbsize()).toBe(0);
});

test.for([
  ['Lua', '+@all'],
  ['WATCH', '-@scripting'],
])(
  'guarded by %s, a shared key that empties before a member is added keeps its expiry',
  async ([, rule], { world, open }) => {
    await world.query('CREATE TABLE t (cart INT, item INT, n INT, PRIMARY KEY (cart, item))');
    await world.query('INSERT INTO t VALUES (1, 2, 7), (2, 2, 7), (3, 2, 7)');
    for (const cart of [1, 2, 3])
      await world.redis.multi().hset(`cart:${cart}`, 1, 7).expire(`cart:${cart}`, 5000).exec();
    const settings = {
      table: 't',
      key: 'cart:{cart}',
      layout: 'hash-field',
      member: '{item}',
      value: 'n',
      truth: 'sql',
    };
    const plan = await copying(await open({ t: settings }, { redis: await urlOfUser(world, rule) }), 'redis');
    await world.redis.pipeline().hdel('cart:1', 1).expire('cart:2', 9000).persist('cart:3').exec();

    expect(await applied(plan)).toMatchObject({ applied: 3 });
    const ttls = await Promise.all([1, 2, 3].map((cart) => world.redis.ttl(`cart:${cart}`)));
    expect(ttls).toEqual([expect.closeTo(5000, -3), expect.closeTo(9000, -3), -1]);
  },
);

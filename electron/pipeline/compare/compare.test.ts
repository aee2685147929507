import { expect } from 'vitest';
import { addProducts, compare, PRODUCTS } from '../../testing/records.ts';
import { onlyOnMysql, test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { exportFindings } from './export.ts';
import { packRefs, RefSet } from './ref-set.ts';
import { Results } from './results.ts';
import { scanRecords } from './scan.ts';
import { findDrift } from './settle.ts';

test('each kind of drift is found once, across many pages', async ({ world, open }) => {
  await addProducts(world, 3500);
  await world.query('UPDATE products SET price = 12.5 WHERE id = 1001; DELETE FROM products WHERE id = 2000');
  await world.redis.del('product:3500');
  await world.redis.set('product:10', 'text');
  await world.redis.hset('product:1:views', 'n', 1);
  const full = await compare(await open({ products: { ...PRODUCTS, coverage: 'full' } }));
  const drift = { 'product:1001': 'different price', 'product:2000': 'onlyRedis', 'product:10': 'unreadable' };
  expect(full).toMatchObject({ equal: 3496, skipped: 1 });
  expect(full.drift).toEqual({ ...drift, 'product:3500': 'onlySql' });
  expect((await compare(await open({ products: PRODUCTS }))).drift).toEqual(drift);
});

test('a cache of only the first rows is compared without walking the rest', async ({ world, open }) => {
  await addProducts(world, 9000, { cached: false });
  await world.query(world.dialect === 'postgres' ? 'ANALYZE products' : 'ANALYZE TABLE products');
  const hashOf = (id) => ['hset', `product:${id}`, { name: `lamp ${id}`, price: 9.9, stock: id % 9000 ? 5 : 6 }];
  await world.redis.pipeline([1, 2, 3, 9000, 9001].map(hashOf)).exec();
  await world.redis.mset(Array.from({ length: 9000 }, (_, at) => [`other:${at}`, 1]).flat());
  const { drift, equal } = await compare(await open({ products: PRODUCTS }));
  expect([equal, drift]).toEqual([3, { 'product:9000': 'different stock', 'product:9001': 'onlyRedis' }]);
  const reads = Number(/cmdstat_hgetall:calls=(\d+)/.exec(await world.redis.info('commandstats'))[1]);
  expect(reads).toSatisfy((count) => count > 1000 && count < 5000);
});

test('only a difference that stands still on both sides is drift', async ({ world, open }) => {
  await addProducts(world, 5);
  await world.query('UPDATE products SET stock = 6 WHERE id <= 4');
  const pass = findDrift(await bindMapping(await open({ products: PRODUCTS }), 'products'), { settleMs: 0 });
  await pass.next();
  await world.redis.hset('product:1', 'stock', 6);
  await world.query("UPDATE products SET stock = 7 WHERE id = 2; UPDATE products SET name = 'moving' WHERE id = 3");
  await world.redis.del('product:4');
  const second = (await Array.fromAsync(pass)).flatMap((batch) => batch.comparisons);
  const verdicts = second.map(
    ({ ref, status, differences }) => `${ref.key} ${status} ${differences.map(({ column }) => column.name)}`,
  );
  expect(verdicts.sort()).toEqual([
    'product:1 equal ',
    'product:2 unsettled stock',
    'product:3 different stock',
    'product:4 equal ',
  ]);
});

onlyOnMysql(test)('a text id is a record only in its own spelling, in any character set', async ({ world, open }) => {
  await world.query(`CREATE TABLE users (name VARCHAR(20) CHARACTER SET latin1 PRIMARY KEY, age INT);
    INSERT INTO users VALUES ('ann', 1), ('zoë', 1), ('a:b', 1), ('o''n\\\\', 1)`);
  for (const name of ['ann', 'ANN', 'ann ', 'zoë', 'a:b', "o'n\\", '서울', 'ann:sessions'])
    await world.redis.hset(`user:${name}`, 'age', 1);
  const users = { table: 'users', key: 'user:{name}' };
  const common = { 'user:ANN': 'unreadable', 'user:ann': 'unreadable', 'user:서울': 'onlyRedis' };
  expect(await compare(await open({ users }))).toMatchObject({ drift: common, equal: 4, skipped: 1 });
  expect((await compare(await open({ users: { ...users, truth: 'redis' } }))).drift).toEqual({
    ...common,
    'user:ann:sessions': 'unreadable',
  });
  const decided = await compare(await open({ users: { ...users, truth: 'redis', idPattern: '.+' } }));
  expect(decided.drift['user:ann:sessions']).toBe('onlyRedis');
});

onlyOnMysql(test)('paging misses no row of a composite key with an ENUM, a UUID and a day', async ({ world, open }) => {
  await world.query(
    "CREATE TABLE t (tier ENUM('z', 'm', 'a'), uid BINARY(16), day DATE, n INT, PRIMARY KEY (tier, uid, day))",
  );
  const rows = Array.from({ length: 2600 }, (_, n) => [
    'zma'[n % 3],
    Buffer.alloc(16, (n * 7) % 251),
    `2026-01-${10 + Math.floor(n / 753)}`,
    n,
  ]);
  await world.query('INSERT INTO t VALUES ?', [rows]);
  const { findings } = await compare(
    await open({ t: { table: 't', key: '{day:yyyyMMdd}:{uid}:{tier}', coverage: 'full' } }),
  );
  expect(new Set(findings.map((finding) => finding.label)).size).toBe(2600);
  expect(findings[0].label).toMatch(/^2026011\d:[\da-f-]{36}:z$/);
});

test('rows outside where count as absent, and where cannot escape its brackets', async ({ world, open }) => {
  await addProducts(world, 3);
  await world.redis.del('product:3');
  const where = "id = 1 OR name = 'a;b)'";
  expect((await compare(await open({ products: { ...PRODUCTS, coverage: 'full', where } }))).drift).toEqual({
    'product:2': 'onlyRedis',
  });
  await expect(compare(await open({ products: { ...PRODUCTS, where: '1) OR (1' } }))).rejects.toThrow(
    /one SQL expression/,
  );
  await expect(compare(await open({ products: { ...PRODUCTS, where: 'colour = 1' } }))).rejects.toThrow(
    /line \d+.*colour/,
  );
});

test('a view is compared, and a duplicate id in it is an error', async ({ world, open }) => {
  await addProducts(world, 3, { cached: false });
  await world.query(
    'CREATE VIEW totals AS SELECT stock, SUM(price) AS total FROM products GROUP BY stock; CREATE VIEW loose AS SELECT stock, name FROM products',
  );
  await world.redis.hset('total:5', 'total', '29.7');
  expect(
    await compare(await open({ totals: { table: 'totals', key: 'total:{stock}', coverage: 'full' } })),
  ).toMatchObject({ equal: 1, findings: [] });
  await expect(compare(await open({ loose: { table: 'loose', key: 'total:{stock}' } }))).rejects.toThrow(
    /several rows with stock = 5/,
  );
});

test('documents: dotted paths, ignore, nullAs, a cached null and broken JSON', async ({ world, open }) => {
  await addProducts(world, 4, { cached: false });
  await world.query('UPDATE products SET name = NULL WHERE id = 2');
  await world.redis.mset({
    'product:1': '{"title":"lamp 1","offer":{"cost":9.9},"left":0}',
    'product:2': '{"title":"N/A","offer":{"cost":1}}',
    'product:3': '{"title":',
    'product:4': 'null',
    'product:5': 'null',
  });
  const fields = { title: 'name', 'offer.cost': 'price', left: 'stock' };
  const { drift, equal } = await compare(
    await open({ products: { ...PRODUCTS, layout: 'json', fields, ignore: ['stock'], nullAs: 'N/A' } }),
  );
  expect(drift).toEqual({
    'product:2': 'different price',
    'product:3': 'unreadable',
    'product:4': 'different name,price',
  });
  expect(equal).toBe(2);
});

test('Java-serialized keys, fields and values are told by their header, however rare they are', async ({
  world,
  open,
}) => {
  await addProducts(world, 2, { cached: false });
  const java = (text) => Buffer.concat([Buffer.from([0xac, 0xed, 0, 5, 0x74, 0, text.length]), Buffer.from(text)]);
  await world.redis.eval("for n = 1, 150000 do redis.call('SET', n, '') end", 0);
  await world.redis.hset(java('product:1'), ...['name', 'lamp 1', 'price', '1', 'stock', '5'].map(java));
  const { drift } = await compare(await open({ products: { ...PRODUCTS, coverage: 'full' } }));
  expect(drift).toEqual({ 'product:1': 'different price', 'product:2': 'onlySql' });
});

test('a shared key of the wrong type is unreadable', async ({ world, open }) => {
  await addProducts(world, 1, { cached: false });
  await world.redis.sadd('prices', 1);
  const { findings } = await compare(
    await open({ p: { ...PRODUCTS, key: 'prices', layout: 'hash-field', member: '{id}', value: 'price' } }),
  );
  expect(findings).toMatchObject([{ label: 'prices', status: 'unreadable', reason: 'Is a set, not a hash' }]);
});

onlyOnMysql(test)("times are read in the server's own zone, and a replica is named", async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--default-time-zone=+03:30'] });
  await world.query(
    "CREATE TABLE t (id INT PRIMARY KEY, at DATETIME, n INT); INSERT INTO t VALUES (1, '2020-07-01 03:30:00', 1); SET GLOBAL read_only = 1",
  );
  await world.redis.hset('t:1', { at: '2020-07-01T00:00:00Z', n: 2 });
  await world.writeConfig({ t: { table: 't', key: 't:{id}', truth: 'sql', coverage: 'full' } });
  const [finding] = (await world.keyrow(['diff', '--json', '--settle', '0s'])).lines;
  expect(finding).toMatchObject({ fields: [{ column: 'n' }], reason: expect.stringMatching(/replica/) });
  expect((await world.keyrow(['reconcile', '--apply', '--settle', '0s'])).stdout).toMatch(/nothing is rewritten/);
  expect(await world.redis.hget('t:1', 'n')).toBe('2');

  await world.writeConfig({ t: { table: 't', key: 't:{id}', truth: 'redis' } });
  expect((await world.keyrow(['reconcile', '--apply', '--settle', '0s'])).stderr).toMatch(/is a replica.*Nothing was/);
});

test('a set of refs stays exact as it grows and shrinks', () => {
  const set = new RefSet();
  const refs = Array.from({ length: 50_000 }, (_, n) =>
    n % 2 ? { key: `k:${n}` } : { key: 'k', member: `:${n + 1}` },
  );
  expect(refs.every((ref) => set.add(ref))).toBe(true);
  expect(refs.slice(0, 100).every((ref) => set.delete(ref))).toBe(true);
  expect(refs.filter((ref) => set.add(ref))).toEqual(refs.slice(0, 100));
  const others = [{ key: 'k:\xff"' }, { key: 'k', member: '' }];
  expect(set.unpackNew(packRefs([refs[7], others[0], refs[8], others[1], others[0]]))).toEqual(others);
});

test('large values are read a few at a time', async ({ world, open }) => {
  await world.query('CREATE TABLE docs (id INT PRIMARY KEY, body MEDIUMTEXT)');
  await world.query('INSERT INTO docs VALUES ?', [Array.from({ length: 150 }, (_, id) => [id, ''])]);
  await world.query("SET sql_log_bin = 0; UPDATE docs SET body = REPEAT('x', 500000); SET sql_log_bin = 1");
  const bound = await bindMapping(await open({ docs: { table: 'docs', key: 'doc:{id}' } }), 'docs');
  const batches = await Array.fromAsync(
    scanRecords(bound, { rows: true, keys: false }),
    (batch) => batch.comparisons.length,
  );
  expect([Math.max(...batches), batches.at(-2), batches.reduce((sum, count) => sum + count)]).toEqual([12, 5, 150]);
});

test('long values are listed where they differ, and exported whole', async ({ world, open }) => {
  const half = 'x'.repeat(500_000);
  await world.query('CREATE TABLE docs (id INT PRIMARY KEY, body MEDIUMTEXT)');
  await world.query('INSERT INTO docs VALUES ?', [Array.from({ length: 20 }, (_, id) => [id, 'row'])]);
  await world.query(`SET sql_log_bin = 0;
    UPDATE docs SET body = CONCAT(REPEAT('x', 500000), body, REPEAT('x', 500000)); SET sql_log_bin = 1`);
  for (let id = 0; id < 20; id++) await world.redis.hset(`doc:${id}`, 'body', `${half}key${half}`);
  const bound = await bindMapping(await open({ docs: { table: 'docs', key: 'doc:{id}' } }), 'docs');
  const results = new Results(bound);
  for await (const { comparisons } of findDrift(bound, { settleMs: 0 }))
    for (const one of comparisons) results.add(one);
  const fields = results.list({ statuses: ['different'] }).map((finding) => finding.fields[0]);
  expect(fields.map(({ redis }) => redis.length)).toEqual(Array(20).fill(2002));
  expect([fields[19].redis, fields[19].sql]).toEqual(
    ['key', 'row'].map((word) => `…${'x'.repeat(100)}${word}${'x'.repeat(1897)}…`),
  );
  const exported = JSON.parse(
    [...exportFindings('docs', results.whole(results.list({ statuses: ['different'] })), 'json')].join(''),
  );
  const isWhole = ({ fields: [{ redis, sql }] }) => redis === `${half}key${half}` && sql === `${half}row${half}`;
  expect(exported.map(isWhole)).toEqual(Array(20).fill(true));
});

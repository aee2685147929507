import { expect } from 'vitest';
import { addOrders, cacheOrders, ORDERS } from '../testing/orders.ts';
import { addProducts, PRODUCTS } from '../testing/records.ts';
import { gather } from '../testing/streams.ts';
import { test } from '../testing/test.ts';

const DRIFT = { statuses: ['different', 'onlyRedis', 'onlySql', 'unreadable'] };

async function compared(world, api, mapping) {
  const { events } = gather(world, (options) => api.compare.states(undefined, options));
  const state = () => events.at(-1)?.[mapping];
  await api.compare.start({ mapping });
  await expect.poll(() => state()?.phase).toBe('done');
  return state;
}

const last = async (stream) => (await Array.fromAsync(await stream)).at(-1);

test('the findings follow a repair and its undo without another pass', async ({ world, api, openInBackend }) => {
  await addProducts(world, 3);
  await world.query('UPDATE products SET stock = 0 WHERE id < 3');
  await openInBackend({ products: PRODUCTS });
  const state = await compared(world, api, 'products');
  expect(state()).toMatchObject({
    counts: { equal: 1, different: 2 },
    patterns: { byColumn: [{ column: 'stock', count: 2 }], neverExpire: 2 },
  });

  const plan = await last(api.repair.reconcile({ mapping: 'products', refs: [{ key: 'product:1' }], deletes: false }));
  const { outcome } = await last(api.plans.apply({ plan: plan.id, force: false }));
  await expect(last(api.plans.apply({ plan: plan.id, force: false }))).rejects.toThrow(/applied already/);
  await expect.poll(() => state().counts).toMatchObject({ equal: 1, different: 1 });
  const { rows } = await api.compare.findings({ mapping: 'products', filter: DRIFT, page: { offset: 0, limit: 9 } });
  expect(rows.map((finding) => finding.label)).toEqual(['product:2']);

  await last(api.plans.apply({ plan: (await last(api.history.undo({ run: outcome.run }))).id, force: false }));
  await expect.poll(() => state().counts).toMatchObject({ equal: 1, different: 2 });
});

test('comparing all mappings scans once, and a later comparison sees new keys', async ({
  world,
  api,
  openInBackend,
}) => {
  await addProducts(world, 2);
  await world.redis.hset('copy:1', 'name', 'lamp 1', 'price', 9.9, 'stock', 4);
  await openInBackend({ products: PRODUCTS, copies: { ...PRODUCTS, key: 'copy:{id}' } });
  const { events } = gather(world, (options) => api.compare.states(undefined, options));
  await world.redis.config('RESETSTAT');
  await api.compare.startAll({ settleMs: 0 });
  await expect
    .poll(() => events.at(-1))
    .toMatchObject({
      products: { phase: 'done', counts: { equal: 2 } },
      copies: { phase: 'done', counts: { different: 1 } },
    });
  expect(await world.redis.info('commandstats')).toContain('cmdstat_scan:calls=1,');

  await world.redis.copy('product:2', 'copy:2');
  await api.compare.startAll({ settleMs: 0 });
  await expect.poll(() => events.at(-1).copies.counts).toMatchObject({ equal: 1, different: 1 });
});

test('a repair of rows brings every other mapping of that table up to date', async ({ world, api, openInBackend }) => {
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, code CHAR(2) UNIQUE, n INT); INSERT INTO t VALUES (1, 'ab', 1);
    CREATE VIEW v AS SELECT id, n FROM t;
    CREATE TABLE child (id INT PRIMARY KEY, t_id INT); INSERT INTO child VALUES (7, 1)`);
  await world.redis
    .pipeline()
    .hset('own:1', 'n', 2)
    .mset({ 'id:1': 1, 'code:ab': 1, 'view:1': 1, 'child:7': '{"t_id":1,"t":{"id":1,"code":"ab","n":1}}' })
    .exec();
  const cache = (table, key) => ({ table, key, layout: 'string', value: 'n', truth: 'sql' });
  const others = {
    byId: cache('t', 'id:{id}'),
    byCode: cache('t', 'code:{code}'),
    byView: cache('v', 'view:{id}'),
    byRelation: {
      table: 'child',
      key: 'child:{id}',
      layout: 'json',
      related: { t: { table: 't', join: { t_id: 'id' } } },
    },
  };
  await openInBackend({ own: { table: 't', key: 'own:{id}', fields: { n: 'n' }, truth: 'redis' }, ...others });
  const states = await Promise.all(Object.keys(others).map((name) => compared(world, api, name)));
  const drift = () => states.map((state) => state().phase === 'done' && state().counts.different);
  expect(drift()).toEqual([0, 0, 0, 0]);

  const plan = await last(api.repair.reconcile({ mapping: 'own', deletes: false, settleMs: 10 }));
  const { outcome } = await last(api.plans.apply({ plan: plan.id, force: false }));
  await expect.poll(drift).toEqual([1, 1, 1, 1]);
  await last(api.plans.apply({ plan: (await last(api.history.undo({ run: outcome.run }))).id, force: false }));
  await expect.poll(drift).toEqual([0, 0, 0, 0]);
});

test('exports keep negative numbers, and the report shows each difference and names its filter', async ({
  world,
  api,
  openInBackend,
}) => {
  const long = 'x'.repeat(600);
  const pairs = [
    ['-5', '-2.5e3'],
    ['-5+A1', '=1'],
    [`${long}a`, `${long}b`],
    ['la\u200bmp', 'lamp'],
  ];
  await world.query('CREATE TABLE t (id INT PRIMARY KEY, v TEXT) CHARSET utf8mb4');
  await world.query('INSERT INTO t VALUES ?', [pairs.map(([, sql], id) => [id, sql])]);
  for (const [id, [redis]] of pairs.entries()) await world.redis.hset(`t:${id}`, 'v', redis);
  await openInBackend({ t: { table: 't', key: 't:{id}' } });
  await compared(world, api, 't');
  const exported = async (format, filter = DRIFT) =>
    (await Array.fromAsync(await api.compare.export({ mapping: 't', filter, format }))).join('');

  const csv = await exported('csv');
  expect(csv).toContain(',-5,-2.5e3,');
  expect(csv).toContain(",'-5+A1,'=1,");
  const report = await exported('html');
  expect(report).toMatch(/x<mark>a<\/mark>.*x<mark>b<\/mark>/);
  expect(report).toContain('la<i>\\u{200b}</i>mp');
  expect(report).not.toContain('Filter:');
  expect(await exported('html', { statuses: ['different'], column: 'v', search: 't:1' })).toContain(
    'Filter: status “different”, field “v”, key contains “t:1”.',
  );
  expect((await world.keyrow(['diff', '--settle', '10ms'])).stdout).toMatch(/…x+a +…x+b/);
});

test('a constant shift in a time column names the zone that explains it', async ({ world, api, openInBackend }) => {
  await world.query(
    "CREATE TABLE t (id INT PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, '2026-01-01 09:00:00'), (2, '2026-07-01 09:00:00')",
  );
  await world.redis
    .pipeline()
    .hset('t:1', 'at', '2026-01-01T08:00:00Z')
    .hset('t:2', 'at', '2026-07-01T07:00:00Z')
    .exec();
  await openInBackend({ t: { table: 't', key: 't:{id}', timezone: 'UTC' } });
  const [{ column, timezone }] = (await compared(world, api, 't'))().patterns.timeShifts;
  expect(column).toBe('at');
  await api.mappings.save({ name: 'zoned', settings: { table: 't', key: 't:{id}', timezone } });
  expect((await compared(world, api, 'zoned'))().counts).toMatchObject({ equal: 2, different: 0 });
});

test('a record is shown beside its row with the rule for each field', async ({ world, api, openInBackend }) => {
  await world.query(
    `CREATE TABLE t (id INT PRIMARY KEY, ok TINYINT(1), doc JSON, note TEXT); INSERT INTO t VALUES (1, 1, '{"a": [1, 2]}', NULL)`,
  );
  await world.redis.hset('t:1', { ok: 'true', doc: '{"a":[1,3]}', views: 2 });
  await openInBackend({ t: { table: 't', key: 't:{id}' } });
  const [{ fields }] = await api.compare.lookUp({ text: '1' });
  expect(fields).toMatchObject([
    { field: 'id', verdict: 'uncompared' },
    { field: 'ok', verdict: 'alike', rule: 'boolean' },
    { field: 'doc', verdict: 'different', inside: [{ path: 'a[1]', redis: '3', sql: '2' }] },
    { field: 'note', verdict: 'same', sql: null },
    { field: 'views', verdict: 'uncompared', redis: '2' },
  ]);
  expect(await api.compare.atKey({ key: 't:2' })).toEqual([]);
});

test('exports tell an extra or missing item in words', async ({ world, api, openInBackend }) => {
  await addOrders(world, 1);
  await cacheOrders(world);
  await world.query('UPDATE order_lines SET id = 19 WHERE id = 11');
  await openInBackend({ orders: ORDERS });
  await compared(world, api, 'orders');
  for (const format of ['csv', 'html']) {
    const text = (await Array.fromAsync(await api.compare.export({ mapping: 'orders', filter: DRIFT, format }))).join(
      '',
    );
    expect(text).toMatch(/lines\[id=11\].*no row.*lines\[id=19\].*no item/s);
    expect(text).not.toContain('NULL');
  }
});

test('exports keep text as text', async ({ world, api, openInBackend }) => {
  await addProducts(world, 1);
  await world.redis.hset('product:1', 'name', '=1+1');
  await openInBackend({ products: PRODUCTS });
  await compared(world, api, 'products');
  const file = async (format) =>
    (await Array.fromAsync(await api.compare.export({ mapping: 'products', filter: DRIFT, format }))).join('');
  expect(await file('csv')).toContain("products,different,product:1,,name,name,'=1+1,lamp 1,,,\n");
  expect(JSON.parse(await file('json'))).toMatchObject([
    { key: 'product:1', fields: [{ redis: '=1+1', sql: 'lamp 1' }] },
  ]);
});

test('findings are paged and exported sorted, and a held list only grows at its end', async ({
  world,
  api,
  openInBackend,
}) => {
  await addProducts(world, 3);
  await world.query('UPDATE products SET stock = ELT(id, 100, -20, 30)');
  await openInBackend({ products: PRODUCTS });
  const state = await compared(world, api, 'products');
  const listing = { mapping: 'products', filter: DRIFT, sort: { by: 'sql', descending: false } };
  const listed = async (held) =>
    (await api.compare.findings({ ...listing, held, page: { offset: 0, limit: 9 } })).rows.map(({ label }) => label);
  expect(await listed(true)).toEqual(['product:2', 'product:3', 'product:1']);

  const plan = await last(api.repair.reconcile({ mapping: 'products', refs: [{ key: 'product:2' }], deletes: false }));
  const { outcome } = await last(api.plans.apply({ plan: plan.id, force: false }));
  await expect.poll(() => listed(true)).toEqual(['product:3', 'product:1']);
  await last(api.plans.apply({ plan: (await last(api.history.undo({ run: outcome.run }))).id, force: false }));
  await expect.poll(() => state().counts.different).toBe(3);
  expect(await listed(true)).toEqual(['product:3', 'product:1', 'product:2']);
  expect(await listed(false)).toEqual(['product:2', 'product:3', 'product:1']);

  const csv = (await Array.fromAsync(await api.compare.export({ ...listing, format: 'csv' }))).join('');
  expect(csv.match(/product:\d/g)).toEqual(['product:2', 'product:3', 'product:1']);
});

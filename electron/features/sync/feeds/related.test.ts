import { expect } from 'vitest';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import { readMessage } from '../../../pipeline/changes/kafka/messages.ts';
import { openIn, startEngine } from '../../../testing/engines.ts';
import { addOrders, cacheOrders, ORDERS } from '../../../testing/orders.ts';
import { test } from '../../../testing/test.ts';
import { bindMapping } from '../../../workspace/mappings.ts';
import { examine } from '../../doctor/examine.ts';
import { assertReady, checkEngine } from '../preflight.ts';
import { ChangeReporter } from './change-reporter.ts';

const BINLOG = { feed: 'binlog' };
const cachedIds = async (world) =>
  (await world.redis.keys('order:*')).map((key) => Number(key.slice(6))).sort((a, b) => a - b);
const expectCached = (world, ids) => expect.poll(() => cachedIds(world)).toEqual(ids);

async function following(world, sync = BINLOG, prepare = 'DO 0') {
  await addOrders(world, 9);
  await world.query(prepare);
  await cacheOrders(world);
  await startEngine(await openIn(world, { orders: { ...ORDERS, sync } }), 'orders');
}

test('a change to any table evicts exactly its records, without a pass', async ({ world }) => {
  await following(
    world,
    BINLOG,
    `ALTER TABLE order_lines ADD FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE;
     INSERT INTO tags VALUES (3, 'rare'); INSERT INTO order_tags VALUES (7, 3);
     UPDATE customers SET country_code = 'c5' WHERE id = 5`,
  );
  // Only a pass would remove it.
  await world.redis.set('order:99', '{"id":99}');
  await world.query(`UPDATE order_lines SET order_id = 2 WHERE id = 11; DELETE FROM orders WHERE id = 3;
    UPDATE customers SET name = 'Renamed' WHERE id = 4; UPDATE countries SET name = 'Elsewhere' WHERE code = 'C5';
    DELETE FROM order_tags WHERE order_id = 6; UPDATE tags SET label = 'scarce' WHERE id = 3`);
  await expectCached(world, [8, 9, 99]);
});

test('a cascade, a TRUNCATE and a new definition of a related table are followed', async ({ world }) => {
  await following(
    world,
    BINLOG,
    `INSERT INTO tags VALUES (3, 'rare'); INSERT INTO order_tags VALUES (1, 3);
     ALTER TABLE order_tags ADD FOREIGN KEY (tag_id) REFERENCES tags (id) ON DELETE CASCADE`,
  );
  await world.query('DELETE FROM tags WHERE id = 3');
  await expectCached(world, [2, 3, 4, 5, 6, 7, 8, 9]);
  await world.query("ALTER TABLE customers ADD note INT FIRST; UPDATE customers SET name = 'Renamed' WHERE id = 2");
  await expectCached(world, [3, 4, 5, 6, 7, 8, 9]);
  await world.query('TRUNCATE order_lines');
  await expectCached(world, []);
});

test.for([BINLOG, { feed: 'schedule', every: '200ms' }])('$feed evicts lists and counts', async (sync, { world }) => {
  await addOrders(world, 3);
  const lines = { table: 'order_lines', truth: 'sql', sync };
  const mappings = {
    skus: { ...lines, key: 'skus:{order_id}', layout: 'set', rows: 'list', value: 'sku' },
    large: { ...lines, key: 'large', layout: 'string', rows: 'count', where: 'quantity > 1' },
    found: { ...lines, key: 'found:{*}', layout: 'json', rows: 'any', fields: { id: 'id', sku: 'sku' } },
  };
  for (const id of [1, 2]) await world.redis.sadd(`skus:${id}`, `SKU-${id}-1`, `SKU-${id}-2`);
  await world.redis.mset(
    'large',
    3,
    'found:a',
    '[{"id":12,"sku":"SKU-1-2"}]',
    'found:b',
    '[{"id":21,"sku":"SKU-2-1"}]',
  );
  const workspace = await openIn(world, mappings);
  for (const name of Object.keys(mappings)) await startEngine(workspace, name);
  const left = () =>
    Promise.all(['skus:1', 'skus:2', 'large', 'found:a', 'found:b'].map((key) => world.redis.exists(key)));
  expect(await left()).toEqual([1, 1, 1, 1, 1]);
  await world.query('DELETE FROM order_lines WHERE id = 12');
  await expect.poll(left).toEqual([0, 1, 0, 0, 1]);
});

test('progress waits for lookups, and only columns that matter start one', async ({ world, open }) => {
  await addOrders(world, 3);
  const bound = await bindMapping(await open({ orders: ORDERS }), 'orders');
  const followed = await FollowedMapping.open(bound.table.sql, bound.mapping);
  const after = { id: 2, name: 'new', secret: 'new', country_code: 'C2' };
  const update = (before) => {
    const message = { op: 'u', source: { db: world.database, table: 'customers' }, before, after };
    return followed.effectOfEvent(readMessage(Buffer.from(JSON.stringify(message)), 0));
  };
  expect(update({ ...after, secret: 'old' })).toEqual({});
  expect(update(null).missed).toMatch(/without the columns/);

  const story = [];
  const sink = { changed: (changes) => story.push(...changes.map(({ ref }) => ref.key)), room: async () => {} };
  const reporter = new ChangeReporter({ bound, sink, signal: new AbortController().signal });
  reporter.report(update({ ...after, name: 'old' }));
  reporter.progress(() => story.push('checkpoint'));
  await expect.poll(() => story).toEqual(['order:2', 'checkpoint']);
});

test.for([
  ['id IN (SELECT customers.id FROM customers)', true],
  ['id < UNIX_TIMESTAMP()', true],
  ['id < YEAR(CURRENT_DATE)', true],
  ["id > 0 OR 'now()' = 'select'", false],
])('a feed says before it starts whether it can follow where: %s', async ([where, warns], { world, open }) => {
  await addOrders(world, 1);
  const lines = { ...ORDERS.related.lines, where };
  const workspace = await open({
    own: { ...ORDERS, where, sync: BINLOG },
    nested: { ...ORDERS, key: 'n:{id}', related: { ...ORDERS.related, lines }, sync: BINLOG },
    polled: { table: 'orders', key: 'p:{id}', truth: 'sql', where, sync: { feed: 'poll', column: 'id' } },
  });
  for (const name of ['own', 'nested', 'polled']) {
    const titles = (await checkEngine(workspace, name)).map(({ title }) => `${title}`);
    expect([name, titles.includes('A condition cannot be followed')]).toEqual([name, warns]);
  }
});

test('doctor says what a feed cannot follow, with the fix', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--binlog-row-image=MINIMAL'] });
  await addOrders(world, 1);
  await world.query('ALTER TABLE orders DROP INDEX customer_id; CREATE VIEW people AS SELECT * FROM customers');
  const related = { customer: { table: 'people', join: { customer_id: 'id' } } };
  const workspace = await openIn(world, {
    logged: { ...ORDERS, sync: BINLOG },
    polled: { ...ORDERS, key: 'polled:{id}', sync: { feed: 'poll', column: 'id' } },
    viewed: { ...ORDERS, key: 'viewed:{id}', fields: undefined, related, sync: BINLOG },
  });
  const [, logged, polled, viewed] = (await examine(workspace)).map(({ checks }) =>
    checks.map(({ status, title, fix, detail }) => `${status}: ${title}: ${fix} ${detail}`).join('\n'),
  );
  expect(logged).toMatch(/warning: Logged rows of order_lines lack their join columns: SET .*FULL/);
  expect(logged).toMatch(/warning: orders.customer_id has no index: ALTER TABLE/);
  expect(polled).toMatch(/failed: Polling cannot follow these records: Use the binlog/);
  expect(viewed).toMatch(/people is a view, so its only feed is schedule/);
  await expect(assertReady(workspace, 'polled', workspace.settings.mappings.polled, false)).rejects.toThrow(
    /A poll sees only/,
  );
});

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { openIn } from '../../testing/engines.ts';
import { servicesOf } from '../../testing/services.ts';
import { test } from '../../testing/test.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { listenToRows } from './row-events.ts';

const PRODUCTS = { table: 'products', key: 'product:{id}' };
const CREATE = 'CREATE TABLE products (id BIGINT PRIMARY KEY, name VARCHAR(40), price DECIMAL(10,2))';

async function listen(world, mappings) {
  const workspace = await openIn(world, mappings);
  const [changes, gaps] = [[], []];
  await listenToRows(servicesOf(workspace).sources, Object.keys(mappings), {
    change: (change) => changes.push(change),
    gap: (gap) => gaps.push(gap),
  });
  return { workspace, changes, gaps };
}

test('rows come with their values before and after and their keys, from now on', async ({ world }) => {
  await world.query(`${CREATE}; CREATE TABLE other (id INT); INSERT INTO products VALUES (1, 'lamp', 9.9)`);
  const { changes } = await listen(world, { products: PRODUCTS });
  await world.query(`INSERT INTO other VALUES (1); INSERT INTO products VALUES (5, '새😀', NULL);
    UPDATE products SET id = 9007199254740993 WHERE id = 1; DELETE FROM products WHERE id = 5`);

  await expect.poll(() => changes.length).toBe(3);
  const row = (id, name, price) => Object.entries({ id, name, price });
  expect(changes.map((change) => change.show())).toMatchObject([
    { table: 'products', kind: 'insert', before: undefined, after: row('5', '새😀', null) },
    { kind: 'update', before: row('1', 'lamp', '9.90'), after: row('9007199254740993', 'lamp', '9.90') },
    { kind: 'delete', before: row('5', '새😀', null), after: undefined },
  ]);
  expect(changes[1].refs).toEqual([{ key: 'product:1' }, { key: 'product:9007199254740993' }]);
  expect(await world.redis.dbsize()).toBe(0);

  await world.query("BEGIN; UPDATE products SET name = 'a'; UPDATE products SET name = 'b'; COMMIT");
  await expect.poll(() => changes.length).toBe(5);
  expect(changes[3].at).toBeGreaterThan(changes[2].at);
  expect(changes[4].at).toBe(changes[3].at);
});

test.for(['MINIMAL', 'FULL'])(
  'with %s metadata, each value is the cell that the table gives, or is called uncertain',
  async (metadata, { makeWorld }) => {
    const world = await makeWorld({ sqlArgs: [`--binlog-row-metadata=${metadata}`, '--default-time-zone=+09:00'] });
    const [, create, insert] = readFileSync(new URL('./kafka/fixtures/changes.sql', import.meta.url), 'utf8').split(
      ';',
    );
    const [{ version }] = await world.query('SELECT VERSION() AS version');
    const own = version.includes('MariaDB') ? ", ADD native UUID DEFAULT '123e4567-e89b-12d3-a456-426655440000'" : '';
    await world.query(
      `${create}; ALTER TABLE kinds ADD bits BIT(12) DEFAULT 2049, ADD plain ENUM('a', 'b') DEFAULT 'b'${own}`,
    );
    const { workspace, changes } = await listen(world, { kinds: { table: 'kinds', key: 'k:{huge}' } });
    await world.query(
      insert.replace(
        'kinds',
        'kinds (huge, negative, padded, amount, debt, word, western, uuid, raw, size, day, second, milli, micro, stamp, span, year)',
      ),
    );

    await expect.poll(() => changes.length).toBe(1);
    const { table } = await bindMapping(workspace, 'kinds');
    const [[row]] = await Array.fromAsync(table.pages());
    expect(table.columns.map((column) => [column.name, changes[0].after.cell(column)])).toEqual(
      table.columns.map(({ name }, at) => [name, name === 'size' || name === 'span' ? undefined : row[at]]),
    );
  },
);

test('what cannot be heard is reported as a gap, and listening goes on', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await world.query(CREATE);
  const { changes, gaps } = await listen(world, { products: PRODUCTS });

  await world.query('TRUNCATE products');
  await expect.poll(() => gaps.splice(0)).toMatchObject([{ mapping: 'products', reason: 'products was truncated' }]);

  await world.query('ALTER TABLE products ADD batch INT FIRST');
  await expect.poll(() => gaps.length).toBe(2);
  await world.sqlServer.restart();
  await expect.poll(() => gaps.length).toBe(4);
  expect(gaps.map(({ from, to }) => to > from)).toEqual([false, true, false, true]);

  await (await world.connectSql()).query("INSERT INTO products VALUES (3, 7, 'lamp', 1)");
  await expect.poll(() => changes.map(({ refs }) => refs)).toEqual([[{ key: 'product:7' }]]);
});

test('where the log is off, it says so and how to turn it on', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--skip-log-bin'] });
  await world.query(CREATE);
  await expect(listen(world, { products: PRODUCTS })).rejects.toThrow(/log_bin is OFF.*log-bin = binlog/s);
});

import { expect } from 'vitest';
import { showBytes } from '../../../shared/bytes.ts';
import { test } from '../../testing/test.ts';

const shown = ({ bytes, text }) => text ?? (bytes === null ? null : showBytes(bytes));

async function pageOf(api, table, query = {}) {
  for await (const { page } of await api.tables.page({ table, filters: [], ...query })) return page;
}

/** The first cell of every row, over all pages. */
async function walk(api, table, query = {}, betweenPages = async () => {}) {
  const firsts = [];
  let from: unknown;
  do {
    const { rows, next } = await pageOf(api, table, { ...query, from });
    firsts.push(...rows.map(([cell]) => shown(cell)));
    from = next;
    await betweenPages();
  } while (from !== undefined);
  return firsts;
}

test('pages hold every row once, in the server’s order, by any column of a table or a view', async ({
  world,
  api,
  openInBackend,
}) => {
  await world.query(`CREATE TABLE items (id INT PRIMARY KEY, shelf INT NOT NULL, name VARCHAR(20) NOT NULL,
    weight FLOAT, added DATETIME NOT NULL, stamp TIMESTAMP NULL); CREATE VIEW seen AS SELECT id, shelf FROM items`);
  const rowOf = (id) => [
    id,
    id % 3,
    `${id % 2 ? 'a' : 'É'}${id % 7}`,
    id % 5 ? id / 10 : null,
    `2024-01-0${1 + (id % 4)}`,
  ];
  const rows = Array.from({ length: 230 }, (_, at) => rowOf(at + 1));
  await world.query('INSERT INTO items (id, shelf, name, weight, added) VALUES ?', [rows]);
  await openInBackend();

  for (const [table, by] of [
    ...['id', 'shelf', 'name', 'weight', 'added'].map((by) => ['items', by]),
    ['seen', 'shelf'],
  ]) {
    for (const way of ['ASC', 'DESC']) {
      const expected = await world.query(`SELECT id FROM items ORDER BY ${by} ${way}, id ${way}`);
      const found = await walk(api, table, { sort: { by, descending: way === 'DESC' } });
      expect(found, `${table} by ${by} ${way}`).toEqual(expected.map(({ id }) => String(id)));
    }
  }
  expect(await walk(api, 'items', {}, () => world.query('DELETE FROM items WHERE id < 50'))).toHaveLength(230);
});

test('a filter takes its value as text, and a wrong one is refused by name', async ({ world, api, openInBackend }) => {
  await world.query(
    'CREATE TABLE `odd name` (id INT PRIMARY KEY, note VARCHAR(40), price DECIMAL(6,2), day DATE, raw VARBINARY(8))',
  );
  await world.query('INSERT INTO `odd name` VALUES ?', [
    [
      [1, "it's 100%", '1.50', '2024-01-31', Buffer.from([0xff, 0])],
      [2, 'Back\\slash_한글', '20.00', '2024-02-01', Buffer.from('ab')],
      [3, null, null, null, null],
    ],
  ]);
  await openInBackend();
  const matching = (column, test, text = '') => walk(api, 'odd name', { filters: [{ column, test, text }] });

  for (const [filter, ids] of [
    [['note', '=', "it's 100%"], '1'],
    [['note', '=', "' OR ''='"], ''],
    [['note', 'contains', '%'], '1'],
    [['note', 'contains', 'K\\S'], '2'],
    [['note', 'contains', '_한'], '2'],
    [['note', 'startsWith', 'it'], '1'],
    [['note', 'null'], '3'],
    [['note', 'notNull'], '1,2'],
    [['price', '>', '2'], '2'],
    [['price', '=', '1.5'], '1'],
    [['price', 'contains', '.5'], '1'],
    [['id', '<>', ' 2 '], '1,3'],
    [['day', '<=', '2024-01-31'], '1'],
    [['raw', 'contains', '\\x00'], '1'],
    [['raw', 'startsWith', 'b'], ''],
    [['raw', '=', '\\xff\\x00'], '1'],
  ]) {
    expect(String(await matching(...filter)), String(filter)).toBe(ids);
  }
  await expect(matching('id', '=', '1 OR 1=1')).rejects.toThrow(/^id = 1 OR 1=1: /);
  await expect(matching('nothing', '=', '1')).rejects.toThrow(/nothing/);
});

test('a long value is cut in a page and read when its row opens, also in a table without a key', async ({
  world,
  api,
  openInBackend,
}) => {
  await world.query('CREATE TABLE notes (author VARCHAR(9), body TEXT)');
  await world.query('INSERT INTO notes VALUES ?', [
    [
      ['ann', 'short'],
      ['Ann', '한'.repeat(1000)],
    ],
  ]);
  await openInBackend();
  const { key, rows } = await pageOf(api, 'notes');
  expect([key, rows[0][1].size, rows[1][1].size]).toEqual([[], undefined, 3000]);
  expect(shown(rows[1][1]).length).toBeLessThan(300);

  const open = () => api.tables.row({ table: 'notes', row: [['author', 'Ann']] });
  expect((await open()).map(shown)).toEqual(['Ann', '한'.repeat(1000)]);
  await world.query("DELETE FROM notes WHERE body <> 'short'");
  await expect(open()).rejects.toThrow('This row is no longer in notes.');
});

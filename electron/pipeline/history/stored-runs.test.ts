import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { addProducts, applied, rowsOf, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';
import { HISTORY_FORMAT, headerPath, historyFolder, journalPath } from './run-format.ts';
import { changesPage, listRuns } from './runs.ts';

const FORMATS = Array.from({ length: HISTORY_FORMAT }, (_, at) => at + 1);

/** Puts a stored run into History as if it had been made on this workspace's server. */
async function install(workspace, format: number, side: string, changes = {}) {
  const fixture = (extension) => new URL(`fixtures/format-${format}-${side}.${extension}`, import.meta.url);
  const header = JSON.parse(await readFile(fixture('json'), 'utf8'));
  const targets = [{ side, server: workspace[side].label }];
  await mkdir(historyFolder(workspace.host), { recursive: true });
  await writeFile(headerPath(workspace.host, header.id), JSON.stringify({ ...header, targets, ...changes }));
  await copyFile(fixture('jsonl'), journalPath(workspace.host, header.id));
  return header.id;
}

const viewsOf = async (workspace, id) => (await changesPage(workspace, id, { offset: 0, limit: 9 })).rows;

test.for(FORMATS)(
  'format %i: a run on Redis opens whole, though its mapping and table are gone',
  async (format, { world, open }) => {
    const workspace = await open();
    const lamp = (name) => ({ name, price: '9.90', stock: '5' });
    await world.redis.pipeline().hset('product:1', lamp('램프')).hset('product:3', lamp('lamp 2')).exec();
    const id = await install(workspace, format, 'redis');

    expect(await listRuns(workspace)).toMatchObject([{ id, counts: { write: 2, evict: 1 } }]);
    const fields = (side) => Object.entries(lamp('lamp 2')).map(([name, value]) => ({ name, [side]: value }));
    expect(await viewsOf(workspace, id)).toEqual(
      [
        ['write', 1, [{ name: 'name', before: 'lamp 1', after: '램프' }], { before: null, after: null }],
        ['write', 3, fields('after'), { after: null }],
        ['evict', 2, [...fields('before'), { name: 'icon', before: '\\xff\\x00' }], { before: null }],
      ].map(([action, n, fields, ttl]) => ({ mapping: 'products', action, key: `product:${n}`, fields, ttl })),
    );
    expect(await applied(undoing(workspace, id))).toMatchObject({ applied: 3, skipped: 0 });
    expect((await world.redis.keys('*')).sort()).toEqual(['product:1', 'product:2']);
    expect(await world.redis.hgetall('product:1')).toEqual(lamp('lamp 1'));
    expect([...(await world.redis.hgetBuffer('product:2', 'icon'))]).toEqual([0xff, 0]);
  },
);

test.for(FORMATS)('format %i: a run on rows opens whole', async (format, { world, open }) => {
  await addProducts(world, 1, { cached: false });
  await world.query("UPDATE products SET name = '램프', stock = 4");
  const workspace = await open();
  const id = await install(workspace, format, 'sql');

  expect(await viewsOf(workspace, id)).toMatchObject([
    { action: 'update', key: 'product:1', fields: [{ name: 'stock', before: '5', after: '4' }] },
  ]);
  expect(await applied(undoing(workspace, id))).toMatchObject({ applied: 1 });
  expect(await rowsOf(world, 'SELECT name, stock FROM products')).toEqual(['램프|5']);
});

test('a run in a newer format is refused', async ({ open }) => {
  const workspace = await open();
  const id = await install(workspace, HISTORY_FORMAT, 'redis', { format: HISTORY_FORMAT + 1 });
  await expect(undoing(workspace, id)).rejects.toThrow(/newer Keyrow/);
});

import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchmark, race, scaled } from './harness.ts';
import { MIRROR, SERVERS } from './keyrow.ts';
import { fillRedis, fillTable } from './reference-shop.ts';
import { openWindow } from './window.ts';

const asHash = (row) => ['hset', `item:${row.id}`, row];

/** From opening a menu to the saved file. */
const downloading = (page, menu: string, item: string) => async () => {
  await page.getByRole('button', { name: menu, exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: item, exact: true }).click(),
  ]);
  await download.path();
};

async function exportScript({ redis, folder }) {
  const file = join(folder, 'keys.jsonl');
  writeFileSync(file, '');
  for await (const keys of redis.scanStream({ count: 1000 })) {
    const ask = (command: string) => redis.pipeline(keys.map((key) => [command, key])).exec();
    const [types, ttls] = await Promise.all([ask('type'), ask('pttl')]);
    const hashes = await ask('hgetall');
    const lines = keys.map((key, at) => `${JSON.stringify([key, types[at][1], ttls[at][1], hashes[at][1]])}\n`);
    appendFileSync(file, lines.join(''));
  }
}

for (const count of [scaled(2000), scaled(200_000)]) {
  benchmark(
    `Exporting ${count} hashes from the window`,
    async (world) => {
      await fillTable(world, count);
      await fillRedis(world, asHash);
      const { page } = await openWindow(world, await world.writeConfig({}, { sql: undefined }));
      await page.getByRole('navigation').getByRole('button', { name: 'Keys' }).click();
      await page
        .locator('[data-keys]')
        .getByText(`${count.toLocaleString('en')} keys`)
        .first()
        .waitFor();
      await race(
        {
          'a script by SCAN': () => exportScript(world),
          "Keyrow's format": downloading(page, 'More actions', 'Export'),
          CSV: downloading(page, 'More actions', 'Export as CSV'),
        },
        { items: count },
      );
    },
    SERVERS,
  );

  benchmark(
    `Exporting ${count} findings from the window`,
    async (world) => {
      await fillTable(world, count);
      await fillRedis(world, asHash);
      await world.query('UPDATE items SET stock = stock + 1');
      const { page } = await openWindow(world, await world.writeConfig({ items: MIRROR }));
      await page.getByText(/records compared in/).waitFor();
      const items = ['This list as CSV', 'This list as JSON', 'A report to attach to a ticket'];
      await race(Object.fromEntries(items.map((item) => [item, downloading(page, 'Export', item)])), { items: count });
    },
    SERVERS,
  );
}

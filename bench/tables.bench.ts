import { benchmark, printRace, report, scaled } from './harness.ts';
import { SERVERS } from './keyrow.ts';
import { openWindow, timeClick } from './window.ts';

const ROUNDS = 5;
const CATEGORIES = 1000;

const cached = { layout: 'json', truth: 'sql' };
const category = { table: 'categories', join: { category_id: 'id' } };
const MAPPINGS = { products: { ...cached, table: 'products', key: 'product:{id}', related: { category } } };

const seriesOn = {
  mysql: (count) => `(SELECT seq AS n FROM seq_1_to_${count}) AS series`,
  postgres: (count) => `generate_series(1, ${count}) AS n`,
};

/** One product in a hundred is cached, with its category. */
async function fill(world, dialect, count: number) {
  const series = seriesOn[dialect];
  await world.query(`CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);
    INSERT INTO categories SELECT n, CONCAT('Category ', n) FROM ${series(CATEGORIES)};
    CREATE TABLE products (id INT ${dialect === 'mysql' ? 'PRIMARY KEY' : ''}, name VARCHAR(20) NOT NULL, category_id INT NOT NULL);
    INSERT INTO products SELECT n, CONCAT('Product ', n, '.'), 1 + n % ${CATEGORIES} FROM ${series(count)};
    ${dialect === 'mysql' ? '' : 'ALTER TABLE products ADD PRIMARY KEY (id);'}
    CREATE INDEX by_category ON products (category_id, id);
    ANALYZE ${dialect === 'mysql' ? 'TABLE' : ''} products`);
  await world.redis.eval(
    `for n = 1, ${count}, 101 do local c = 1 + n % ${CATEGORIES}
      redis.call('SET', 'product:' .. n, cjson.encode({ id = n, name = 'Product ' .. n .. '.', category = { id = c, name = 'Category ' .. c } }))
    end`,
    0,
  );
}

for (const dialect of ['mysql', 'postgres'] as const) {
  benchmark(
    `Tables on ${dialect}: from a click to rows on screen`,
    async (world) => {
      const count = scaled(10_000_000);
      await fill(world, dialect, count);
      const { page } = await openWindow(world, await world.writeConfig(MAPPINGS));
      const main = page.getByRole('main');
      const button = (name) => main.getByRole('button', { name, exact: true });
      await page.getByText(/records compared in/).waitFor();
      await page.getByRole('navigation').getByRole('button', { name: 'Tables' }).click();

      const times = {};
      const time = async (name, target, text) => {
        times[name] = [...(times[name] ?? []), await timeClick(target, 'main', text)];
      };
      for (let round = 0; round < ROUNDS; round++) {
        await time('first rows', button('products'), 'Product 1.');
        await time('next page', button('Next'), 'Product 101.');
        await button('id').click();
        await main.getByText('Product 1.', { exact: true }).waitFor();
        await time('last rows, by the key', button('id'), `Product ${count}.`);
        await main.getByRole('searchbox').fill(String(count >> 1));
        await time('filter by the key', button('Filter'), `Product ${count >> 1}.`);
        await button('All tables').click();
        await time('first rows with their states', button('products'), 'Not cached');
        await button('All tables').click();
      }
      report('first rows, the first time', times['first rows'][0], 'ms');
      printRace(times, 100);

      await button('categories').click();
      const row = main.getByRole('row').nth(2);
      report('first keys that embed a category', await timeClick(row, 'main', 'at category'), 'ms');
      const start = performance.now();
      await main.getByText(/^\d+ keys?$/).waitFor();
      report('then every cached product searched, after', performance.now() - start, 'ms');
    },
    { dialect, ...(dialect === 'mysql' && SERVERS) },
  );
}

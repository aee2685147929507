import { benchmark, printRace, report, scaled } from './harness.ts';
import { SERVERS } from './keyrow.ts';
import { openWindow, timeClick } from './window.ts';

const ROUNDS = 5;
const PER_CATEGORY = 10_000;

const cached = { layout: 'json', truth: 'sql' };
const category = { table: 'categories', join: { category_id: 'id' } };
const MAPPINGS = { products: { ...cached, table: 'products', key: 'product:{id}', related: { category } } };

/** Each server's quickest way to load a table. */
const LOADING = {
  mysql: {
    series: (count) => `(SELECT seq AS n FROM seq_1_to_${count}) AS series`,
    before: 'SET unique_checks = 0, foreign_key_checks = 0; ALTER TABLE products ADD PRIMARY KEY (id)',
    after: 'ANALYZE TABLE products',
  },
  postgres: {
    series: (count) => `generate_series(1, ${count}) AS n`,
    before: 'ALTER TABLE products SET UNLOGGED',
    after: 'ALTER TABLE products ADD PRIMARY KEY (id); ANALYZE products',
  },
};

/** One product in 101 is cached, with its category. */
async function fill(world, { series, before, after }, count: number) {
  await world.query(`CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);
    INSERT INTO categories SELECT n, CONCAT('Category ', n) FROM ${series(Math.ceil(count / PER_CATEGORY) + 1)};
    CREATE TABLE products (id INT NOT NULL, name VARCHAR(20) NOT NULL, category_id INT NOT NULL); ${before};
    INSERT INTO products SELECT n, CONCAT('Product ', n, '.'), 1 + FLOOR(n / ${PER_CATEGORY}) FROM ${series(count)};
    CREATE INDEX by_category ON products (category_id); ${after}`);
  await world.redis.eval(
    `for n = 1, ${count}, 101 do
      local id = 1 + math.floor(n / ${PER_CATEGORY})
      local product = { id = n, name = 'Product ' .. n .. '.', category = { id = id, name = 'Category ' .. id } }
      redis.call('SET', 'product:' .. n, cjson.encode(product))
    end`,
    0,
  );
}

for (const dialect of ['mysql', 'postgres'] as const) {
  benchmark(
    `Tables on ${dialect}: from a click to rows on screen`,
    async (world) => {
      const count = scaled(10_000_000);
      await fill(world, LOADING[dialect], count);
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

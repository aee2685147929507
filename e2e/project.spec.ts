// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these files name variables this way
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { expect, test } from './support/test.ts';

const PASSWORD = 'pa$$ #word';

test('a Laravel .env leads to its stale keys with no typing', async ({ page, world, launch }) => {
  await world.query('CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(40), price INT)');
  await world.redis.select(1);
  for (let id = 1; id <= 30; id++) {
    const product = { id, name: `Product ${id}`, price: id * 7 };
    await world.query('INSERT INTO products SET ?', [product]);
    const name = `s:${product.name.length}:"${product.name}"`;
    const serialized = `a:3:{s:2:"id";i:${id};s:4:"name";${name};s:5:"price";i:${product.price};}`;
    await world.redis.set(`shop_database_shop_cache_product:${id}`, serialized, 'EX', 3600);
  }
  await world.query('UPDATE products SET price = 1 WHERE id IN (4, 17)');
  await world.redis.config('SET', 'requirepass', PASSWORD);
  const env = `DB_CONNECTION=mysql
DB_HOST=127.0.0.1
DB_PORT=${world.sqlPort}
DB_DATABASE=${world.database}
DB_USERNAME=root
DB_PASSWORD=null

CACHE_STORE=redis
REDIS_HOST=redis # Sail's
REDIS_PASSWORD="${PASSWORD}"
FORWARD_REDIS_PORT=${world.redisServer.port}
`;
  await writeFile(join(world.folder, '.env'), `\ufeff${env.replaceAll('\n', '\r\n')}`);
  const compose = "services:\n  redis:\n    image: redis:alpine\n    ports: ['${FORWARD_REDIS_PORT:-6379}:6379']\n";
  await writeFile(join(world.folder, 'compose.yaml'), compose);
  const connections = async () => /total_connections_received:(\d+)/.exec(await world.redis.info('stats'))[1];
  const before = await connections();

  await launch();
  await button(page, 'Open a project…').click();
  await button(page, '.env').click();
  const found = page.getByRole('group', { name: 'Redis from' });
  await expect(found).toContainText('REDIS_PASSWORD .env');
  await expect(found).toContainText('redis.ports compose.yaml');
  const database = page.getByRole('region', { name: 'Redis', exact: true }).getByLabel('Database', { exact: true });
  await found.getByRole('combobox').selectOption({ index: 1 });
  await expect(database).toHaveValue('0');
  await found.getByRole('combobox').selectOption({ index: 0 });
  await expect(database).toHaveValue('1');
  await expectAccessible(page);
  expect(await connections()).toBe(before);

  await button(page, 'Save as keyrow.yaml in the project').click();
  await button(page, 'Connect').click();
  const staleKeys = page.getByRole('grid', { name: 'Stale keys' }).getByRole('row');
  await expect(staleKeys).toHaveCount(3);
  for (const id of [4, 17])
    await expect(staleKeys.filter({ hasText: `product:${id}` })).toContainText(/Different.*price/);

  expect(await readFile(world.configPath, 'utf8')).toContain('${REDIS_PASSWORD}');
  expect((await world.keyrow(['coverage'])).status, 'the saved file takes its password from .env').toBe(0);
  const written = await readdir(world.folder, { recursive: true, withFileTypes: true });
  for (const { parentPath, name } of written.filter((entry) => entry.isFile() && entry.name !== '.env')) {
    expect(await readFile(join(parentPath, name), 'utf8'), name).not.toContain(PASSWORD);
  }
});

import type { Page } from '@playwright/test';
import type { World } from '../../electron/testing/world.ts';

export const products = { table: 'products', key: 'product:{id}', truth: 'sql' };

/** `count` products, each cached as a hash that is equal to its row. */
export async function seedProducts(world: World, count = 12) {
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  await world.query('CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(80), price DECIMAL(10,2), active BOOL)');
  await world.query('INSERT INTO products VALUES ?', [ids.map((id) => [id, `Lamp ${id}`, '24.90', 1])]);
  const hash = (id: number) => ['hset', `product:${id}`, 'name', `Lamp ${id}`, 'price', '24.90', 'active', 'true'];
  await world.redis.pipeline(ids.map(hash)).exec();
}

export const findings = (page: Page) => page.getByRole('grid', { name: 'Findings' });
export const finding = (page: Page, key: string) =>
  findings(page)
    .getByRole('row')
    .filter({ has: page.getByText(key, { exact: true }) });
export const record = (page: Page) => page.getByRole('region', { name: 'Record', exact: true });

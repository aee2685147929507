import { HOUR, idsUpTo, lately, money, pick, plantedIds, type SampleTable, scatter } from './sample-table.ts';

export const PRODUCTS = 20_000;
export const PRODUCT_TTL_SECONDS = 86_400;

const STYLES = [
  'Walnut',
  'Ceramic',
  'Linen',
  'Copper',
  'Folding',
  'Recycled',
  'Travel',
  '원목',
  '수제',
  'Café',
  'Slim',
];
const THINGS = [
  ['kitchen', 'kettle'],
  ['kitchen', 'serving tray'],
  ['kitchen', '찻잔 세트'],
  ['office', 'desk lamp'],
  ['office', 'notebook'],
  ['office', '연필꽂이'],
  ['outdoor', 'camp stool'],
  ['outdoor', 'lantern'],
  ['home', 'wall clock'],
  ['home', '방석'],
] as const;

const product = (id: number) => ({
  id,
  name: `${pick(id, STYLES)} ${pick(id, THINGS)[1]}`,
  category: pick(id, THINGS)[0],
  price: money(490 + scatter(id, 1500) * 10),
  on_sale: Number(scatter(id, 7) === 0),
  badge: pick(id, [null, null, null, 'New', 'Bestseller', '무료 배송']),
  updated_at: lately(id),
});

export type Product = ReturnType<typeof product>;

/** As a JavaScript service caches it: camel case, a bare number, `true`, epoch milliseconds, and no field for NULL. */
export const productHash = (row: Product) => ({
  name: row.name,
  category: row.category,
  price: Number(row.price),
  onSale: String(row.on_sale === 1),
  ...(row.badge && { badge: row.badge }),
  updatedAt: row.updated_at.getTime(),
});

export const products: SampleTable<Product> = {
  mapping: { name: 'products', settings: { key: 'product:{id}', truth: 'sql', ttl: '24h', sync: { feed: 'binlog' } } },
  rows: () => idsUpTo(PRODUCTS).map(product),
  fillRedis(redis, rows) {
    const cached = rows.filter(({ id }) => id <= PRODUCTS * 0.9);
    const deleted = plantedIds(PRODUCTS + 3, 7, 6).map(product);
    for (const row of [...cached, ...deleted]) {
      redis.hset(`product:${row.id}`, productHash(row));
      redis.expire(`product:${row.id}`, PRODUCT_TTL_SECONDS - scatter(row.id, 20_000));
    }

    const spoil = (ids: number[], fields: (row: Product) => object) => {
      for (const row of rows.filter(({ id }) => ids.includes(id))) redis.hset(`product:${row.id}`, fields(row));
    };
    // A price change that never evicted its key.
    spoil(plantedIds(7, 40, 24), (row) => ({
      price: Number(money(Number(row.price) * 100 - 260)),
      updatedAt: row.updated_at.getTime() - 51 * HOUR - scatter(row.id, HOUR),
    }));
    spoil(plantedIds(18, 120, 5), (row) => ({ onSale: String(row.on_sale === 0) }));
    // A writer in Seoul that took local time for UTC.
    spoil(plantedIds(23, 120, 8), (row) => ({ updatedAt: row.updated_at.getTime() + 9 * HOUR }));
    spoil(plantedIds(31, 200, 3), (row) => ({ name: `${row.name} ` }));
    spoil(plantedIds(52, 200, 2), () => ({ badge: 'null' }));
    // An older release cached JSON under the same names.
    for (const id of plantedIds(64, 400, 2)) redis.set(`product:${id}`, JSON.stringify(productHash(product(id))));
    // Not records, though they start like them.
    for (const id of idsUpTo(12)) redis.set(`product:${id}:views`, scatter(id, 900));
  },
};

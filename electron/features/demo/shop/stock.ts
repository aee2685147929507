import { idsUpTo, plantedIds, type SampleTable, scatter } from './sample-table.ts';

export const WAREHOUSES = ['busan', 'incheon', 'rotterdam'];
export const STOCKED_PRODUCTS = 2000;

export const stock: SampleTable<{ warehouse: string; product_id: number; quantity: number }> = {
  mapping: {
    name: 'stock',
    settings: {
      key: 'stock:{warehouse}',
      layout: 'hash-field',
      member: '{product_id}',
      value: 'quantity',
      truth: 'sql',
      coverage: 'full',
      sync: { feed: 'schedule', every: '5m' },
    },
  },
  rows: () =>
    WAREHOUSES.flatMap((warehouse, place) =>
      idsUpTo(STOCKED_PRODUCTS).map((id) => ({ warehouse, product_id: id, quantity: scatter(id, 200 + place) })),
    ),
  fillRedis(redis, rows) {
    for (const row of rows) redis.hset(`stock:${row.warehouse}`, row.product_id, row.quantity);
    for (const id of plantedIds(9, 130, 7)) redis.hincrby('stock:busan', String(id), 1 + scatter(id, 4));
    redis.hdel('stock:incheon', '77', '78');
  },
};

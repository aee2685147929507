import { PRODUCTS } from './products.ts';
import { HOUR, idsUpTo, lately, money, pick, type SampleTable, scatter } from './sample-table.ts';

// Carts and orders are written to Redis first. The last few of each have not reached SQL.

export const LAST_CART = 3014;
export const LAST_ORDER = 4025;
export const ORDER_STAMPS = 'orders:updated';

const cart = (id: number) => ({
  customer_id: id,
  items: JSON.stringify(idsUpTo(1 + scatter(id, 3)).map((qty) => ({ product: 1 + scatter(id + qty, PRODUCTS), qty }))),
  total: money(900 + scatter(id, 2000) * 10),
  touched_at: new Date(lately(id).setMilliseconds(0)),
});

export const carts: SampleTable<ReturnType<typeof cart>> = {
  mapping: {
    name: 'carts',
    settings: { key: 'cart:{customer_id}', truth: 'redis', sync: { feed: 'keyspace', deletes: true } },
  },
  rows: () => idsUpTo(3000).map(cart),
  fillRedis(redis, rows) {
    for (const { customer_id, touched_at, ...rest } of [...rows, ...idsUpTo(LAST_CART, rows.length + 1).map(cart)]) {
      redis.hset(`cart:${customer_id}`, { ...rest, touched_at: touched_at.getTime() / 1000 });
    }
  },
};

const order = (id: number) => ({
  id,
  customer_id: 1 + scatter(id, 5000),
  status: id > LAST_ORDER - 60 ? pick(id, ['placed', 'paid']) : 'shipped',
  total: money(1200 + scatter(id, 3000) * 10),
  placed_at: new Date(Date.now() - HOUR - (LAST_ORDER - id) * 420_000 + scatter(id, 300_000)),
});

export const orders: SampleTable<ReturnType<typeof order>> = {
  mapping: {
    name: 'orders',
    settings: { key: 'order:{id}', truth: 'redis', sync: { feed: 'timestamps', zset: ORDER_STAMPS } },
  },
  rows: () => idsUpTo(4000).map(order),
  fillRedis(redis, rows) {
    for (const { id, placed_at, ...rest } of [...rows, ...idsUpTo(LAST_ORDER, rows.length + 1).map(order)]) {
      redis.hset(`order:${id}`, { ...rest, placed_at: placed_at.toISOString() });
      redis.zadd(ORDER_STAMPS, placed_at.getTime() * 1000, `order:${id}`);
    }
  },
};

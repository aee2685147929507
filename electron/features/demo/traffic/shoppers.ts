import { randomInt } from 'node:crypto';
import { shopSql } from '../../../stores/sql/shop.ts';
import { CUSTOMERS, type Customer, customerJson } from '../shop/customers.ts';
import { PRODUCT_TTL_SECONDS, PRODUCTS, type Product, productHash } from '../shop/products.ts';
import { LAST_PLANTED_ID, money, pick } from '../shop/sample-table.ts';
import type { ShopClients } from '../shop/shop.ts';
import { STOCKED_PRODUCTS, WAREHOUSES } from '../shop/stock.ts';
import { type Actor, readRow, someId } from './actor.ts';

// Where SQL is the truth: the row is committed first, and then its key is evicted or rewritten.

/** A few products get half of the attention. */
const someProduct = () => someId(randomInt(2) ? LAST_PLANTED_ID + 50 : PRODUCTS);

/** Fills the cache on a miss. `delay` comes between reading the row and caching it. */
export async function showProduct(clients: ShopClients, id: number, delay?: () => Promise<unknown>): Promise<void> {
  const key = `product:${id}`;
  if ((await clients.redis.hgetall(key)).name) return;
  const row = await readRow<Product>(clients, shopSql.product, id);
  await delay?.();
  if (row) await clients.redis.multi().hset(key, productHash(row)).expire(key, PRODUCT_TTL_SECONDS).exec();
}

export const viewProduct: Actor = { perSecond: 30, act: (clients) => showProduct(clients, someProduct()) };

export const changePrice: Actor = {
  perSecond: 2,
  async act({ redis, sql }) {
    const id = someProduct();
    await sql.query(shopSql.setPrice, [money(randomInt(49, 1500) * 10), id]);
    await redis.del(`product:${id}`);
  },
};

export const editProfile: Actor = {
  perSecond: 1,
  async act(clients) {
    const id = someId(CUSTOMERS);
    await clients.sql.query(shopSql.toggleNewsletter, [id]);
    const row = await readRow<Customer>(clients, shopSql.customer, id);
    if (row) await clients.redis.set(`customer:${id}`, customerJson(row));
  },
};

export const countStock: Actor = {
  perSecond: 1,
  async act({ redis, sql }) {
    const [id, quantity] = [someId(STOCKED_PRODUCTS), randomInt(200)];
    const warehouse = pick(id, WAREHOUSES);
    await sql.query(shopSql.setStock, [quantity, warehouse, id]);
    await redis.hset(`stock:${warehouse}`, id, quantity);
  },
};

import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { COUNT_VISIT, STAMPED_WRITE, visitMarker } from '../../../../shared/recipes/scripts.ts';
import { SHOP_DATABASE, SHOP_USER, shopSql } from '../../../stores/sql/shop.ts';
import { LAST_CART, LAST_ORDER, ORDER_STAMPS } from '../shop/checkout.ts';
import { CUSTOMERS, type Customer, customerJson } from '../shop/customers.ts';
import { PRODUCT_TTL_SECONDS, PRODUCTS, type Product, productHash } from '../shop/products.ts';
import { LAST_PLANTED_ID, money, pick } from '../shop/sample-table.ts';
import { type ShopClients, type ShopServers, withClients } from '../shop/shop.ts';
import { STOCKED_PRODUCTS, WAREHOUSES } from '../shop/stock.ts';
import { shopToday, visitorsKey } from '../shop/visitors.ts';

/** One thing that the shop's application does, again and again. */
interface Actor {
  perSecond: number;
  act(clients: ShopClients): Promise<unknown>;
}

/** An id clear of the planted drift. */
export const someId = (last: number): number => randomInt(LAST_PLANTED_ID + 1, last + 1);

async function readRow<Row>({ sql }: ShopClients, statement: string, id: number): Promise<Row | undefined> {
  return (await sql.query(statement, [id]))[0] as Row | undefined;
}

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

const viewProduct: Actor = { perSecond: 30, act: (clients) => showProduct(clients, someProduct()) };

const changePrice: Actor = {
  perSecond: 2,
  async act({ redis, sql }) {
    const id = someProduct();
    await sql.query(shopSql.setPrice, [money(randomInt(49, 1500) * 10), id]);
    await redis.del(`product:${id}`);
  },
};

const editProfile: Actor = {
  perSecond: 1,
  async act(clients) {
    const id = someId(CUSTOMERS);
    await clients.sql.query(shopSql.toggleNewsletter, [id]);
    const row = await readRow<Customer>(clients, shopSql.customer, id);
    if (row) await clients.redis.set(`customer:${id}`, customerJson(row));
  },
};

const countStock: Actor = {
  perSecond: 1,
  async act({ redis, sql }) {
    const [id, quantity] = [someId(STOCKED_PRODUCTS), randomInt(200)];
    const warehouse = pick(id, WAREHOUSES);
    await sql.query(shopSql.setStock, [quantity, warehouse, id]);
    await redis.hset(`stock:${warehouse}`, id, quantity);
  },
};

const TICKS_PER_SECOND = 10;
const KEEP_SECONDS = 7 * 86_400;

// Where Redis is the truth: only Redis is written, and saving is left to the engines. These shoppers had no cart at
// the start, so an engine that is started late overwrites no row and is not held.

const someShopper = () => LAST_CART + randomInt(1, 60);

const addToCart: Actor = {
  perSecond: 8,
  async act({ redis }) {
    const key = `cart:${someShopper()}`;
    const { items = '[]', total = '0' } = await redis.hgetall(key);
    const item = JSON.stringify({ product: someId(PRODUCTS), qty: 1 });
    await redis.hset(key, {
      // Joined as text, since the user may have edited the field into something that does not parse.
      items: items === '[]' ? `[${item}]` : `${items.slice(0, -1)},${item}]`,
      total: money(Number(total) * 100 + randomInt(49, 900) * 10),
      touched_at: Math.floor(Date.now() / 1000),
    });
  },
};

const checkOut: Actor = {
  perSecond: 2,
  async act({ redis }) {
    const shopper = someShopper();
    const total = await redis.hget(`cart:${shopper}`, 'total');
    if (!total) return;
    const key = `order:${LAST_ORDER + (await redis.incr('orders:placed'))}`;
    const order = { customer_id: shopper, status: 'placed', total, placed_at: new Date().toISOString() };
    await redis.eval(STAMPED_WRITE, 2, key, ORDER_STAMPS, 'insert', key, ...Object.entries(order).flat());
    await redis.del(`cart:${shopper}`);
  },
};

const visit: Actor = {
  perSecond: 4,
  act({ redis }) {
    const [today, visitor] = [shopToday(), randomInt(20_000)];
    const key = visitorsKey(today);
    const kind = visitor % 4 === 0 ? 'returning_customer' : 'guest';
    const midnight = today.plus({ days: 1 }).toUnixInteger();
    return redis.eval(COUNT_VISIT, 2, key, visitMarker(key, String(visitor)), kind, midnight, KEEP_SECONDS);
  },
};

const ACTORS = [viewProduct, changePrice, editProfile, countStock, addToCart, checkOut, visit];

/** Runs the shop until `signal` aborts. Acts take turns and each one finishes, so none can leave a cache stale. */
export const runTraffic = (servers: ShopServers, signal: AbortSignal): Promise<void> =>
  withClients(servers, { user: SHOP_USER, database: SHOP_DATABASE }, async (clients) => {
    for (let tick = 0; !signal.aborted; tick++) {
      for (const { perSecond, act } of ACTORS) {
        const dueBy = (ticks: number) => Math.ceil((ticks * perSecond) / TICKS_PER_SECOND);
        for (let done = dueBy(tick); done < dueBy(tick + 1); done++) await act(clients);
      }
      await sleep(1000 / TICKS_PER_SECOND);
    }
  });

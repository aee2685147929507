import { randomInt } from 'node:crypto';
import { STAMPED_WRITE } from '../../../../shared/recipes/scripts.ts';
import { LAST_CART, LAST_ORDER, ORDER_STAMPS } from '../shop/checkout.ts';
import { PRODUCTS } from '../shop/products.ts';
import { money } from '../shop/sample-table.ts';
import { type Actor, someId } from './actor.ts';

// Where Redis is the truth: only Redis is written, and saving is left to the engines. These shoppers had no cart at
// the start, so an engine that is started late overwrites no row and is not held.

const someShopper = () => LAST_CART + randomInt(1, 60);

export const addToCart: Actor = {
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

export const checkOut: Actor = {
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

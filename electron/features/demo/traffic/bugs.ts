import { setTimeout as sleep } from 'node:timers/promises';
import { type DemoBug, mappingOfBug } from '../../../../shared/api/demo.ts';
import { SHOP_DATABASE, SHOP_USER, shopSql } from '../../../stores/sql/shop.ts';
import { INVOICES } from '../shop/invoices.ts';
import { PRODUCTS } from '../shop/products.ts';
import { type ShopClients, type ShopServers, withClients } from '../shop/shop.ts';
import { showProduct, someId } from './shoppers.ts';

const EVERY_MS = 2000;

/** Other work that a request does. It holds each race open for long enough to be lost every time. */
const work = (steps = 1) => sleep(steps * 150);

/** What an editor and a shopper each do, at the same time, to a record that is cached. */
interface Bug {
  editor(clients: ShopClients, id: number): Promise<unknown>;
  shopper?(clients: ShopClients, id: number): Promise<unknown>;
}

const BUGS: Record<DemoBug, Bug> = {
  'never-invalidated': { editor: ({ sql }, id) => sql.query(shopSql.raisePrice, [id]) },
  'evicted-before-commit': {
    async editor({ redis, sql }, id) {
      await sql.query(shopSql.begin);
      await sql.query(shopSql.raisePrice, [id]);
      await redis.del(`product:${id}`);
      await work(2);
      await sql.query(shopSql.commit);
    },
    shopper: (clients, id) => work().then(() => showProduct(clients, id)),
  },
  'old-value-written-back': {
    async editor({ redis, sql }, id) {
      await work(2);
      await sql.query(shopSql.raisePrice, [id]);
      await redis.del(`product:${id}`);
    },
    async shopper(clients, id) {
      // It comes just as the key's time runs out.
      await clients.redis.pexpire(`product:${id}`, 1);
      await work();
      await showProduct(clients, id, () => work(2));
    },
  },
  'row-not-written': {
    async editor({ redis, sql }, id) {
      await sql.query(shopSql.begin);
      await sql.query(shopSql.setPrice, ['0.99', id]);
      await redis.hset(`product:${id}`, 'price', 0.99);
      await sql.query(shopSql.rollback);
    },
  },
  'row-deleted': { editor: ({ sql }, id) => sql.query(shopSql.discontinue, [id]) },
  'line-changed': { editor: ({ sql }, id) => sql.query(shopSql.raiseQuantity, [id]) },
};

/** Watch cannot tell what spoiled a key that was filled a moment before. */
async function someCachedProduct(clients: ShopClients): Promise<number> {
  for (;;) {
    const id = someId(PRODUCTS);
    if (await clients.redis.exists(`product:${id}`)) return id;
    await showProduct(clients, id);
  }
}

/** Leaves one record after another stale, with clients of its own, until `signal` aborts. */
export function runBug(bug: DemoBug, servers: ShopServers, signal: AbortSignal): Promise<void> {
  const account = { user: SHOP_USER, database: SHOP_DATABASE };
  const { editor, shopper } = BUGS[bug];
  return withClients(servers, account, (editing) =>
    withClients(servers, account, async (shopping) => {
      do {
        const id = mappingOfBug(bug) === 'invoices' ? someId(INVOICES) : await someCachedProduct(shopping);
        await Promise.all([editor(editing, id), shopper?.(shopping, id)]);
      } while (await sleep(EVERY_MS, true, { signal }).catch(() => false));
    }),
  );
}

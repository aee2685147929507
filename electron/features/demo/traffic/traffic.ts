import { setTimeout as sleep } from 'node:timers/promises';
import { SHOP_DATABASE, SHOP_USER } from '../../../stores/sql/shop.ts';
import { type ShopServers, withClients } from '../shop/shop.ts';
import { addToCart, checkOut } from './carts.ts';
import { changePrice, countStock, editProfile, viewProduct } from './shoppers.ts';
import { visit } from './visitors.ts';

const TICKS_PER_SECOND = 10;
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

import { randomInt } from 'node:crypto';
import { COUNT_VISIT, visitMarker } from '../../../../shared/recipes/scripts.ts';
import { shopToday, visitorsKey } from '../shop/visitors.ts';
import type { Actor } from './actor.ts';

const KEEP_SECONDS = 7 * 86_400;

export const visit: Actor = {
  perSecond: 4,
  act({ redis }) {
    const [today, visitor] = [shopToday(), randomInt(20_000)];
    const key = visitorsKey(today);
    const kind = visitor % 4 === 0 ? 'returning_customer' : 'guest';
    const midnight = today.plus({ days: 1 }).toUnixInteger();
    return redis.eval(COUNT_VISIT, 2, key, visitMarker(key, String(visitor)), kind, midnight, KEEP_SECONDS);
  },
};

import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { slotOf } from './slots.ts';
import type { Command, RedisStore } from './store.ts';

/** A command named keys of several slots. Some proxies say so without Redis's code. */
export const isCrossSlot = (reply: unknown): boolean =>
  reply instanceof Error && /CROSSSLOT|same slot/i.test(reply.message);

/** A script that does nothing, to learn whether one may run. Proxies route it by its keys, and some insist on one. */
export const emptyScript = (keys: Bytes[]): Command => ['EVAL', utf8('return 1'), keys.length, ...keys];

/** Whether one command may name all of these keys. Shards behind one address pass for one server, so that is asked. */
export async function shareSlot(redis: RedisStore, keys: Bytes[]): Promise<boolean> {
  if (new Set(keys.map(slotOf)).size === 1) return true;
  return !redis.isCluster && !isCrossSlot((await redis.batch([emptyScript(keys)]))[0]);
}

import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { RedisStore } from './store.ts';

/** Enough tries to reach a master that has a single one of the 16,384 slots. */
const MOST_TRIES = 200_000;

/** A key name under `prefix` for each master, by its address. The same topology gives the same names. */
export async function keyOnEachMaster(redis: RedisStore, prefix: string): Promise<Map<string, Bytes>> {
  const { length } = await redis.masters();
  const keys = new Map<string, Bytes>();
  for (let suffix = 0; keys.size < length; suffix++) {
    if (suffix === MOST_TRIES) throw new KeyrowError('connection', msg('redis.clusterChanging'));
    const key = utf8(`${prefix}:${suffix}`);
    const { address } = await redis.masterOf(key);
    if (!keys.has(address)) keys.set(address, key);
  }
  return keys;
}

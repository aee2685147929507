import { randomUUID } from 'node:crypto';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { keyOnEachMaster } from '../../stores/redis/master-keys.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';

/**
 * Tells later whether Redis still holds the same data. It takes both parts: a sentinel key survives a restart from an
 * old snapshot, and `run_id` survives a flush.
 */
export interface RedisMark {
  runIds: string[];
  sentinels: [key: Bytes, token: Bytes][];
}

/** A failover counts as a restart, since the replica may have been behind. `grown`: a master was added. */
export type RedisContinuity = 'intact' | 'grown' | 'flushed' | 'restarted';

export const SENTINEL_PREFIX = 'keyrow:sentinel';

/** One field of `INFO`, or undefined where `INFO` is forbidden. */
async function infoField(node: RedisNode, section: Uppercase<string>, name: string) {
  try {
    return new RegExp(`^${name}:(\\S+)`, 'm').exec(await node.call<Bytes>('INFO', section))?.[1];
  } catch (error) {
    if (hasCode(error, 'denied')) return undefined;
    throw error;
  }
}

/** Empty where `INFO` is forbidden. */
export async function runIdsOf(redis: RedisStore): Promise<string[]> {
  const ids = await Promise.all((await redis.masters()).map((node) => infoField(node, 'SERVER', 'run_id')));
  return ids.filter((id) => id !== undefined);
}

/** Says so if some master may evict keys that have no expiry. */
export async function evictionRisk(redis: RedisStore): Promise<Message | undefined> {
  for (const node of await redis.masters()) {
    const policy = await infoField(node, 'MEMORY', 'maxmemory_policy');
    if (policy?.startsWith('allkeys')) return msg('sync.maxmemoryPolicyIsOn', { policy, address: node.address });
  }
  return undefined;
}

/** How many keys the masters have evicted, and whether keys without an expiry may be among them. */
export async function evictionsOf(redis: RedisStore): Promise<{ evictions: number; evictsAnyKey: boolean }> {
  const masters = await redis.masters();
  const fields = (section: Uppercase<string>, name: string) =>
    Promise.all(masters.map((node) => infoField(node, section, name)));
  const evictions = (await fields('STATS', 'evicted_keys')).reduce((sum, count) => sum + Number(count ?? 0), 0);
  const policies = evictions > 0 ? await fields('MEMORY', 'maxmemory_policy') : [undefined];
  return { evictions, evictsAnyKey: policies.some((policy) => !policy?.startsWith('volatile')) };
}

async function sentinelAt(redis: RedisStore, key: Bytes): Promise<[Bytes, Bytes]> {
  for (;;) {
    const token = await redis.call<Bytes | null>('GET', key);
    if (token !== null) return [key, token];
    await redis.call('SET', key, utf8(randomUUID()), 'NX');
  }
}

/** Engines share one sentinel on each master: whoever first finds it missing writes a new token. */
export async function markRedis(redis: RedisStore): Promise<RedisMark> {
  const runIds = await runIdsOf(redis);
  const keys = await keyOnEachMaster(redis, SENTINEL_PREFIX);
  return { runIds, sentinels: await Promise.all([...keys.values()].map((key) => sentinelAt(redis, key))) };
}

/** If this finds Redis intact, so it was for every read made between the mark and this call. */
export async function continuityOf(redis: RedisStore, mark: RedisMark): Promise<RedisContinuity> {
  const [runIds, tokens] = await Promise.all([
    runIdsOf(redis),
    redis.batch(mark.sentinels.map(([key]) => ['GET', key])),
  ]);
  for (const token of tokens) if (token instanceof KeyrowError) throw token;
  if (mark.runIds.some((id) => !runIds.includes(id))) return 'restarted';
  if (mark.sentinels.some(([, token], index) => tokens[index] !== token)) return 'flushed';
  return runIds.length > mark.runIds.length ? 'grown' : 'intact';
}

/** Whether nothing is left of the marked Redis: every master was flushed, or restarted and loaded no key. */
export async function cameBackEmpty(redis: RedisStore, mark: RedisMark): Promise<boolean> {
  const tokens = await redis.batch(mark.sentinels.map(([key]) => ['GET', key]));
  if (mark.sentinels.some(([, token], index) => tokens[index] === token)) return false;
  for (const node of await redis.masters()) {
    if (mark.runIds.includes((await infoField(node, 'SERVER', 'run_id')) ?? '')) continue;
    // A snapshot can be older than the sentinel. Redis 6 does not say what it loaded.
    if ((await infoField(node, 'PERSISTENCE', 'rdb_last_load_keys_loaded')) !== '0') return false;
  }
  return true;
}

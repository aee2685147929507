import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { isKeyType, type KeyType } from '../../../shared/keys/values.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { askEach, figureOf, orThrow } from './replies.ts';

export interface KeyState {
  key: Bytes;
  /** `none` if there is no such key. */
  type: string;
  /** Epoch milliseconds on this machine's clock. */
  expiresAt?: number;
  memory?: number;
  /** Bytes of a string, or elements of a collection. */
  length?: number;
  /** Why the key cannot be read, such as that the account has no right to it. Its type is then `unknown`. */
  failure?: KeyrowError;
}

export const LENGTH_OF = {
  string: 'STRLEN',
  hash: 'HLEN',
  list: 'LLEN',
  set: 'SCARD',
  zset: 'ZCARD',
  stream: 'XLEN',
} as const satisfies Record<KeyType, string>;

/** States without their lengths, in one round trip that leaves the keys' idle times alone. */
export async function glanceAt(redis: RedisStore, keys: readonly Bytes[]): Promise<KeyState[]> {
  const answers = await askEach(redis, keys, (key) => [
    ['TYPE', key],
    ['PTTL', key],
    ['MEMORY', 'USAGE', key],
  ]);
  const now = Date.now();
  return answers.map(({ item: key, replies: [type, ttl, memory] }) => {
    const failure = [type, ttl].find((reply) => reply instanceof KeyrowError);
    if (failure) return { key, type: 'unknown', failure };
    const ttlMs = figureOf(ttl);
    return { key, type: String(type), expiresAt: ttlMs === undefined ? ttlMs : now + ttlMs, memory: figureOf(memory) };
  });
}

export async function statesOf(redis: RedisStore, keys: readonly Bytes[]): Promise<KeyState[]> {
  const answers = await askEach(redis, await glanceAt(redis, keys), ({ key, type }) =>
    isKeyType(type) ? [[LENGTH_OF[type], key]] : [],
  );
  return answers.map(({ item, replies: [length] }) => ({ ...item, length: figureOf(length) }));
}

export async function stateOf(redis: RedisStore, key: Bytes): Promise<KeyState> {
  const state = itemAt(await statesOf(redis, [key]), 0);
  orThrow(state.failure);
  return state;
}

/** Milliseconds to live, as History shows them: null is no expiry. */
export const ttlOf = ({ expiresAt }: { expiresAt?: number }): number | null =>
  expiresAt === undefined ? null : Math.max(0, expiresAt - Date.now());

/** How many milliseconds the server's clock is ahead of ours; 0 if the account may not ask. */
export async function clockSkew(redis: RedisStore): Promise<number> {
  const [time] = await redis.batch<Bytes[]>([['TIME']]);
  return Array.isArray(time) ? Math.round(Number(time[0]) * 1000 + Number(time[1]) / 1000) - Date.now() : 0;
}

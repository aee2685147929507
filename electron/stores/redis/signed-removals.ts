import type { Bytes } from '../../../shared/bytes.ts';
import type { GuardedChange } from './guarded-change.ts';
import type { Command, RedisStore } from './store.ts';

/**
 * A notification does not say who caused it, and an engine with `deletes`, in any process, must not take Keyrow's removal
 * for the application's. So in the same atomic step, just before it removes a key or a field, Keyrow gives the key an
 * expiry and takes it away, twice, and then restores the key's own. That needs no other key, channel or right, and works
 * on a full Redis. An application that did the very same would only keep its row.
 */
export const SIGNATURE = ['expire', 'persist', 'expire', 'persist'];
export const SIGNING_TTL_MS = 3_600_000;

/** `events` are those on one key, with none on another key between them. */
export const endsWithSignature = (events: string[]): boolean =>
  events.length >= SIGNATURE.length &&
  events
    .join()
    .replace(/,expire$/, '')
    .endsWith(SIGNATURE.join());

const REMOVALS = new Set(['DEL', 'UNLINK', 'RENAME', 'RENAMENX', 'HDEL', 'ZREM']);

/** An expiry in the past removes too. */
export const isRemoval = ([name, , time]: Command): boolean =>
  REMOVALS.has(name) || ((name === 'PEXPIREAT' || name === 'HPEXPIREAT') && Number(time) <= Date.now());

/** `SIGN key` is no Redis command: the guard carries it out. Sorted sets are not followed by notifications. */
export function withSignedRemovals(change: GuardedChange): GuardedChange {
  const signed = (write: Command): Command[] =>
    isRemoval(write) && write[0] !== 'ZREM' ? [['SIGN', write[1] as Bytes], write] : [write];
  return { ...change, writes: change.writes.flatMap(signed) };
}

/** For a key that is about to be deleted, whose own expiry no longer matters. */
export const signatureOn = (key: Bytes): Command[] =>
  SIGNATURE.map((event) => (event === 'expire' ? ['PEXPIRE', key, SIGNING_TTL_MS] : ['PERSIST', key]));

/** A write as Redis commands, for a transaction that watches its key. */
export async function spelledOut(redis: RedisStore, write: Command): Promise<Command[]> {
  if (write[0] !== 'SIGN') return [write];
  const key = write[1] as Bytes;
  const ttlMs = Number(await redis.call('PTTL', key));
  const signature = signatureOn(key);
  return ttlMs < 0 ? signature : [...signature, ['PEXPIRE', key, Math.max(ttlMs, 1)]];
}

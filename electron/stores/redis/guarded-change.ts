import type { Bytes } from '../../../shared/bytes.ts';
import type { Command, Reply } from './store.ts';

/**
 * A read and the reply that it must still get. The reply needs a fixed order (`HMGET`, not `HGETALL`). A read of a key
 * of another type counts as changed.
 */
export interface GuardCheck {
  read: Command;
  reply: Reply;
  /** Compares as doubles, for scores and sums, which servers spell in different ways. */
  numeric?: boolean;
  /** With `numeric`: how far apart the two may be. */
  within?: number;
}

/** Writes to one key, made atomically and only if every check holds. No command may pass `MAX_ARGUMENTS`. */
export interface GuardedChange {
  key: Bytes;
  /** Other keys that the commands name. In a cluster they must share the slot of `key`. */
  otherKeys?: Bytes[];
  checks: GuardCheck[];
  /** An `HSET` keeps the expiry of the fields that it replaces. */
  writes: Command[];
  /** Epoch milliseconds on this machine's clock. Set after the writes; once it has passed, the change is not made. */
  expiresAt?: number;
  /** The expiry that `key` gets if it is absent until the writes make it. */
  ttlMsIfNew?: number;
}

/** Lua cannot pass a command more than a few thousand. Even, so that pairs stay together. */
export const MAX_ARGUMENTS = 1000;

const numberOf = (reply: Bytes): number => Number(reply.replace('inf', 'Infinity'));

export function holds(check: Omit<GuardCheck, 'read'>, actual: Reply | Error): boolean {
  const { reply, numeric, within = 0 } = check;
  if (Array.isArray(reply) && Array.isArray(actual)) {
    return (
      reply.length === actual.length && reply.every((item, at) => holds({ ...check, reply: item }, actual[at] ?? null))
    );
  }
  if (!numeric || typeof reply !== 'string' || typeof actual !== 'string') return reply === actual;
  const [expected, found] = [numberOf(reply), numberOf(actual)];
  return reply === actual || expected === found || Math.abs(expected - found) <= within;
}

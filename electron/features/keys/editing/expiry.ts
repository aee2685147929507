import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { RedisChange } from '../../../pipeline/history/change.ts';
import type { GuardCheck, GuardedChange } from '../../../stores/redis/guarded-change.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { isAtLeast } from '../../../stores/redis/version.ts';
import { labelOf } from '../cells.ts';
import { gives, isOfType } from '../images/commands.ts';
import { clockSkew, type KeyState, ttlOf } from '../key-state.ts';

/** An expiry is read and set as a time to live, so its moment is known only to within a round trip. */
const SLACK_MS = 5000;

/** Gives the maker of changes that set a key's expiry, or with no `expiresAt` remove it. */
export async function expiryChanges(redis: RedisStore): Promise<(state: KeyState, expiresAt?: number) => RedisChange> {
  const skew = await clockSkew(redis);
  const expires = (key: Bytes, at: number | undefined): GuardCheck[] => {
    if (at === undefined) return [gives(['PTTL', key], -1)];
    if (!isAtLeast(redis, 7)) return [];
    return [{ read: ['PEXPIRETIME', key], reply: utf8(String(at + skew)), numeric: true, within: SLACK_MS }];
  };
  const move = ({ key, type }: KeyState, from: number | undefined, to: number | undefined): GuardedChange => ({
    key,
    checks: [isOfType(key, type), ...expires(key, from)],
    writes: to === undefined ? [['PERSIST', key]] : [],
    expiresAt: to,
  });
  return (state, expiresAt) => ({
    side: 'redis',
    view: {
      action: 'write',
      key: labelOf(state.key),
      fields: [],
      ttl: { before: ttlOf(state), after: ttlOf({ expiresAt }) },
    },
    forward: move(state, state.expiresAt, expiresAt),
    backward: move(state, expiresAt, state.expiresAt),
  });
}

import { inBatches } from '../../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { expireField } from '../../../stores/redis/field-expiries.ts';
import { type GuardCheck, MAX_ARGUMENTS } from '../../../stores/redis/guarded-change.ts';
import type { Command, RedisStore } from '../../../stores/redis/store.ts';
import { LENGTH_OF } from '../key-state.ts';
import type { Contents } from './contents.ts';
import { streamChecks, streamWrites } from './stream.ts';

const PER_COMMAND = MAX_ARGUMENTS - 2;

export const gives = (read: Command, reply: Bytes | number | null): GuardCheck => ({
  read,
  reply: typeof reply === 'number' ? utf8(String(reply)) : reply,
});

export const isOfType = (key: Bytes, type: string): GuardCheck => gives(['TYPE', key], utf8(type));

export const hasScore = (key: Bytes, member: Bytes, score: string | null): GuardCheck => ({
  ...gives(['ZSCORE', key, member], score === null ? null : utf8(score.toLowerCase().replace(/^\+/, ''))),
  numeric: true,
});

export const typeOf = (contents: Contents): string => (contents.type === 'module' ? contents.name : contents.type);

/** Commands that make `key`, which must not exist, hold `contents`. */
export function writesOf(redis: RedisStore, key: Bytes, contents: Contents): Command[] {
  const adding = (name: Uppercase<string>, items: Bytes[]) =>
    inBatches(items, PER_COMMAND).map((some): Command => [name, key, ...some]);
  switch (contents.type) {
    case 'string':
      return [['SET', key, contents.value]];
    case 'hash':
      return [
        ...adding('HSET', contents.pairs.flat()),
        ...(contents.fieldsExpireAt ?? []).map((expiry) => expireField(key, expiry)),
      ];
    case 'list':
      return adding('RPUSH', contents.items);
    case 'set':
      return adding('SADD', contents.items);
    case 'zset': {
      const items = contents.scored.flatMap(([member, score]) => [utf8(score), member]);
      return adding('ZADD', items);
    }
    case 'stream':
      return streamWrites(redis, key, contents);
    case 'module':
      return [['RESTORE', key, 0, contents.dump, 'REPLACE']];
  }
}

function elementChecks(key: Bytes, contents: Exclude<Contents, { type: 'string' | 'module' }>): [number, GuardCheck[]] {
  switch (contents.type) {
    case 'hash': {
      const fields = new Map(contents.pairs);
      const checks = inBatches([...fields], PER_COMMAND).map(
        (some): GuardCheck => ({
          read: ['HMGET', key, ...some.map(([field]) => field)],
          reply: some.map(([, value]) => value),
        }),
      );
      return [fields.size, checks];
    }
    case 'list': {
      const checks = inBatches(contents.items, PER_COMMAND).map(
        (reply, at): GuardCheck => ({ read: ['LRANGE', key, at * PER_COMMAND, (at + 1) * PER_COMMAND - 1], reply }),
      );
      return [contents.items.length, checks];
    }
    case 'set': {
      const members = new Set(contents.items);
      return [members.size, Array.from(members, (member) => gives(['SISMEMBER', key, member], 1))];
    }
    case 'zset': {
      const scores = new Map(contents.scored);
      return [scores.size, Array.from(scores, ([member, score]) => hasScore(key, member, score))];
    }
    case 'stream':
      return [contents.entries.length, streamChecks(key, contents)];
  }
}

/** Checks that hold only while `key` has exactly these contents or, without any, does not exist. */
export function checksOf(key: Bytes, contents: Contents | undefined): GuardCheck[] {
  if (!contents) return [isOfType(key, 'none')];
  if (contents.type === 'string') return [gives(['GET', key], contents.value)];
  if (contents.type === 'module') return [gives(['DUMP', key], contents.dump)];
  const [length, checks] = elementChecks(key, contents);
  return [isOfType(key, contents.type), gives([LENGTH_OF[contents.type], key], length), ...checks];
}

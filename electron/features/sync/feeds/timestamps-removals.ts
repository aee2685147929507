import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../../shared/errors.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { isWrongType } from '../../../stores/redis/layouts/layout.ts';
import type { Command, RedisStore, Reply } from '../../../stores/redis/store.ts';

export const NO_DELETES = msg('sync.expiryLooksLikeDelete');

function answered<R extends Reply>(replies: (R | KeyrowError)[]): (R | undefined)[] {
  return replies.map((reply) => {
    if (!(reply instanceof KeyrowError)) return reply;
    // A key of another type is there, and unreadable: the runner parks it.
    if (isWrongType(reply)) return undefined;
    throw reply;
  });
}

/** Says so if one of these fields has an expiry, which a server without `HPTTL` cannot give it. */
async function expiringField(redis: RedisStore, refs: RecordRef[]): Promise<Message | undefined> {
  const ask = ({ key, member = key }: RecordRef): Command => ['HPTTL', key, 'FIELDS', 1, member];
  if (hasCode((await redis.batch(refs.slice(0, 1).map(ask)))[0], 'denied')) return undefined;
  const lives = answered(await redis.batch<Bytes[]>(refs.map(ask)));
  const ref = refs.find((_, index) => Number(lives[index]?.[0]) >= 0);
  return ref?.member && msg('sync.fieldExpiry', { member: showBytes(ref.member), key: showBytes(ref.key) });
}

export interface Presence {
  /** For each record. */
  absent: boolean[];
  /** Says so if one of them has an expiry. */
  expiry?: Message;
}

export async function presenceOf(redis: RedisStore, layout: string | undefined, refs: RecordRef[]): Promise<Presence> {
  const keys = [...new Set(refs.map(({ key }) => key))];
  const replies = answered(await redis.batch(keys.map((key) => ['PTTL', key])));
  const lives = new Map(keys.map((key, index) => [key, Number(replies[index])]));
  const expiring = keys.find((key) => Number(lives.get(key)) >= 0);
  const expiry = expiring && msg('sync.hasExpiry', { expiring: showBytes(expiring) });
  if (refs[0]?.member === undefined) return { absent: refs.map(({ key }) => lives.get(key) === -2), expiry };

  const isHash = layout === 'hash-field';
  const found = await redis.batch(refs.map(({ key, member = key }) => [isHash ? 'HEXISTS' : 'ZSCORE', key, member]));
  return {
    absent: answered(found).map((reply) => reply === (isHash ? '0' : null)),
    expiry: expiry ?? (isHash ? await expiringField(redis, refs) : undefined),
  };
}

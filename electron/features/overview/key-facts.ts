import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode } from '../../../shared/errors.ts';
import { decodeName } from '../../model/mapping/name-encoding.ts';
import type { Command, RedisStore } from '../../stores/redis/store.ts';

/** What the server forbids to ask is absent. */
export interface KeyFacts {
  key: Bytes;
  /** The key without any serializer's wrapping. */
  name: Bytes;
  type?: string;
  expires?: boolean;
  /** Estimated by the server from a few elements. */
  bytes?: number;
}

/** Asks about keys without reading their values. A command that is denied as such, not for one key, joins `forbidden`. */
export async function factsOf(redis: RedisStore, keys: Bytes[], forbidden: Set<string>): Promise<KeyFacts[]> {
  const ask = async (name: string, command: (key: Bytes) => Command): Promise<(Bytes | undefined)[]> => {
    if (forbidden.has(name)) return [];
    const replies = await redis.batch<Bytes | null>(keys.map(command));
    const denial = replies.find((reply) => hasCode(reply, 'denied') && !/ to access /.test(reply.message));
    if (denial) forbidden.add(name);
    return replies.map((reply) => (typeof reply === 'string' ? reply : undefined));
  };
  const [types, ttls, sizes] = await Promise.all([
    ask('TYPE', (key) => ['TYPE', key]),
    ask('PTTL', (key) => ['PTTL', key]),
    ask('MEMORY USAGE', (key) => ['MEMORY', 'USAGE', key]),
  ]);
  return keys.flatMap((key, index) => {
    const [type, ttl, size] = [types[index], ttls[index], sizes[index]];
    if (type === 'none' || ttl === '-2') return [];
    return [
      {
        key,
        name: decodeName(key)?.name ?? key,
        type,
        expires: ttl === undefined ? undefined : ttl !== '-1',
        bytes: size ? Number(size) : undefined,
      },
    ];
  });
}

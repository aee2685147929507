import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { EntryPage, PendingEntry, StreamGroup } from '../../../../shared/keys/values.ts';
import { pairsOf } from '../../../../shared/pairs.ts';
import type { RedisStore, Reply } from '../../../stores/redis/store.ts';
import { cellOf } from '../cells.ts';
import { figureOf, type Pair, propertiesOf } from '../replies.ts';

export type StreamEntryReply = [id: Bytes, fields: Bytes[]];
type PendingReply = [id: Bytes, consumer: Bytes, idleMs: Bytes, deliveries: Bytes];

const PENDING_PAGE = 200;

/** An id as one number, in the order of ids. */
export function rankOf(id: string): bigint {
  const [time = 0n, sequence = 0n] = id.split('-').map(BigInt);
  return (time << 64n) + sequence;
}

const idOf = (rank: bigint): string => `${rank >> 64n}-${BigInt.asUintN(64, rank)}`;
export const idAfter = (id: string): string => idOf(rankOf(id) + 1n);
export const idBefore = (id: string): string => idOf(rankOf(id) - 1n);

export async function readStreamEntry(redis: RedisStore, key: Bytes, id: string): Promise<Pair[] | null> {
  const [entry] = await redis.call<StreamEntryReply[]>('XRANGE', key, utf8(id), utf8(id), 'COUNT', 1);
  return entry ? pairsOf(entry[1]) : null;
}

export const streamInfoOf = async (redis: RedisStore, key: Bytes) =>
  propertiesOf(await redis.call<Reply[]>('XINFO', 'STREAM', key));

export const groupsOf = async (redis: RedisStore, key: Bytes) =>
  (await redis.call<Reply[][]>('XINFO', 'GROUPS', key)).map(propertiesOf);

export const consumersOf = async (redis: RedisStore, key: Bytes, group: Bytes) =>
  (await redis.call<Reply[][]>('XINFO', 'CONSUMERS', key, group)).map(propertiesOf);

export const pendingOf = (redis: RedisStore, key: Bytes, group: Bytes, from: string, count: number) =>
  redis.call<PendingReply[]>('XPENDING', key, group, utf8(from), '+', count);

export async function readGroups(redis: RedisStore, key: Bytes): Promise<StreamGroup[]> {
  return Promise.all(
    (await groupsOf(redis, key)).map(async ({ name = utf8(''), ...group }) => ({
      id: name,
      name: cellOf({ bytes: name }),
      lastDelivered: group['last-delivered-id'] ?? '',
      pending: Number(group.pending),
      lag: figureOf(group.lag),
      consumers: (await consumersOf(redis, key, name)).map((consumer) => ({
        name: cellOf({ bytes: consumer.name ?? utf8('') }),
        pending: Number(consumer.pending),
        idleMs: Number(consumer.idle),
      })),
    })),
  );
}

/** A page of the entries that a group has been given and has not acknowledged. */
export async function readPending(
  redis: RedisStore,
  { key, group, cursor = '-' }: { key: Bytes; group: Bytes; cursor?: string },
): Promise<EntryPage<PendingEntry>> {
  const replies = await pendingOf(redis, key, group, cursor, PENDING_PAGE);
  const last = replies.length === PENDING_PAGE ? replies.at(-1)?.[0] : undefined;
  const entries = replies.map(([id, consumer, idleMs, deliveries]) => ({
    id,
    consumer: cellOf({ bytes: consumer }),
    idleMs: Number(idleMs),
    deliveries: Number(deliveries),
  }));
  return { entries, next: last && idAfter(last) };
}

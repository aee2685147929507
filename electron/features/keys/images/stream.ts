import { inBatches } from '../../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { pairsOf } from '../../../../shared/pairs.ts';
import type { GuardCheck } from '../../../stores/redis/guarded-change.ts';
import type { Command, RedisStore } from '../../../stores/redis/store.ts';
import { isAtLeast } from '../../../stores/redis/version.ts';
import { consumersOf, groupsOf, pendingOf, rankOf, type StreamEntryReply, streamInfoOf } from '../reading/streams.ts';
import type { Pair } from '../replies.ts';
import type { Group, StreamContents } from './contents.ts';

const ENTRIES_PER_CHECK = 500;
const FILLER: Pair[] = [[utf8('-'), utf8('')]];

export async function readGroup(redis: RedisStore, key: Bytes, info: Partial<Record<string, Bytes>>): Promise<Group> {
  const name = info.name ?? utf8('');
  const consumers = await consumersOf(redis, key, name);
  const pending = await pendingOf(redis, key, name, '-', Number.MAX_SAFE_INTEGER);
  const now = Date.now();
  return {
    name,
    lastDelivered: info['last-delivered-id'] ?? '0-0',
    entriesRead: info['entries-read'],
    consumers: consumers.flatMap((consumer) => consumer.name ?? []),
    pending: pending.map(([id, consumer, idleMs, deliveries]) => ({
      id,
      consumer,
      deliveredAt: now - Number(idleMs),
      deliveries: Number(deliveries),
    })),
  };
}

const entriesOf = (replies: StreamEntryReply[]): StreamContents['entries'] =>
  replies.map(([id, fields]) => [id, pairsOf(fields)]);

export async function readStream(redis: RedisStore, key: Bytes, entries: StreamEntryReply[]): Promise<StreamContents> {
  const info = await streamInfoOf(redis, key);
  return {
    type: 'stream',
    entries: entriesOf(entries),
    lastId: info['last-generated-id'] ?? '0-0',
    entriesAdded: info['entries-added'],
    maxDeletedId: info['max-deleted-entry-id'],
    groups: await Promise.all((await groupsOf(redis, key)).map((group) => readGroup(redis, key, group))),
  };
}

export function withEntries(stream: StreamContents, entries: StreamEntryReply[]): StreamContents {
  const lastId = entries.at(-1)?.[0] ?? stream.lastId;
  const grown = rankOf(lastId) > rankOf(stream.lastId) && { lastId, entriesAdded: undefined };
  return { ...stream, ...grown, entries: entriesOf(entries) };
}

export function claim(key: Bytes, group: Bytes, entry: Group['pending'][number]): Command {
  const options = ['TIME', entry.deliveredAt, 'RETRYCOUNT', entry.deliveries, 'FORCE', 'JUSTID'] as const;
  return ['XCLAIM', key, group, entry.consumer, 0, utf8(entry.id), ...options];
}

export function groupWrites(redis: RedisStore, key: Bytes, group: Group): Command[] {
  const { name, lastDelivered, entriesRead, consumers, pending } = group;
  const read = entriesRead !== undefined && isAtLeast(redis, 7) ? (['ENTRIESREAD', utf8(entriesRead)] as const) : [];
  const named = isAtLeast(redis, 6, 2) ? consumers : [];
  return [
    ['XGROUP', 'CREATE', key, name, utf8(lastDelivered), ...read],
    ...named.map((consumer): Command => ['XGROUP', 'CREATECONSUMER', key, name, consumer]),
    ...pending.map((entry) => claim(key, name, entry)),
  ];
}

/** Only an entry that exists can be made pending, so those that were trimmed away are added for a moment. */
export function streamWrites(redis: RedisStore, key: Bytes, stream: StreamContents): Command[] {
  const { entries, groups, lastId, entriesAdded, maxDeletedId } = stream;
  const trimmed = new Set(groups.flatMap((group) => group.pending.map(({ id }) => id)));
  for (const [id] of entries) trimmed.delete(id);
  const all = [...entries, ...Array.from(trimmed, (id) => [id, FILLER] as const)];
  if (trimmed.size > 0) all.sort(([a], [b]) => (rankOf(a) < rankOf(b) ? -1 : 1));
  const counters =
    entriesAdded && maxDeletedId && isAtLeast(redis, 7)
      ? (['ENTRIESADDED', utf8(entriesAdded), 'MAXDELETEDID', utf8(maxDeletedId)] as const)
      : [];
  const empty: Command[] = [
    ['XGROUP', 'CREATE', key, 'KEYROW', 0, 'MKSTREAM'],
    ['XGROUP', 'DESTROY', key, 'KEYROW'],
  ];
  return [
    ...(all.length === 0 ? empty : all.map(([id, pairs]): Command => ['XADD', key, utf8(id), ...pairs.flat()])),
    ...groups.flatMap((group) => groupWrites(redis, key, group)),
    ...Array.from(trimmed, (id): Command => ['XDEL', key, utf8(id)]),
    ['XSETID', key, utf8(lastId), ...counters],
  ];
}

export function streamChecks(key: Bytes, { entries }: StreamContents): GuardCheck[] {
  return inBatches(entries, ENTRIES_PER_CHECK).map((some) => ({
    read: ['XRANGE', key, utf8(some[0]?.[0] ?? '-'), '+', 'COUNT', some.length],
    reply: some.map(([id, pairs]) => [utf8(id), pairs.flat()]),
  }));
}

import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { CollectionType, EntryPage, EntryQuery } from '../../../../shared/keys/values.ts';
import { pairsOf } from '../../../../shared/pairs.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import type { Pair } from '../replies.ts';
import { idAfter, idBefore, type StreamEntryReply } from './streams.ts';

export interface RawEntry {
  id: Bytes;
  value?: Bytes;
  score?: string;
  /** A stream entry's fields. */
  pairs?: Pair[];
}

type ReadPage = (redis: RedisStore, query: EntryQuery, count: number) => Promise<EntryPage<RawEntry>>;

async function scanPage(redis: RedisStore, name: 'HSCAN' | 'SSCAN', { key, cursor = '0' }: EntryQuery, count: number) {
  const [next, items] = await redis.call<[Bytes, Bytes[]]>(name, key, utf8(cursor), 'COUNT', count);
  return { items, next: next === '0' ? undefined : next };
}

const hashPage: ReadPage = async (redis, query, count) => {
  const { items, next } = await scanPage(redis, 'HSCAN', query, count);
  return { entries: pairsOf(items).map(([id, value]) => ({ id, value })), next };
};

const setPage: ReadPage = async (redis, query, count) => {
  const { items, next } = await scanPage(redis, 'SSCAN', query, count);
  return { entries: items.map((id) => ({ id })), next };
};

/** The cursor is the index of the next item. */
const listPage: ReadPage = async (redis, { key, cursor, descending }, count) => {
  const from = Number(cursor ?? (descending ? Number(await redis.call('LLEN', key)) - 1 : 0));
  const start = descending ? Math.max(0, from - count + 1) : from;
  const items = await redis.call<Bytes[]>('LRANGE', key, start, descending ? from : from + count - 1);
  const entries = items.map((value, at) => ({ id: utf8(String(start + at)), value }));
  if (descending) return { entries: entries.reverse(), next: start > 0 ? String(start - 1) : undefined };
  return { entries, next: items.length === count ? String(start + count) : undefined };
};

/** By rank, which costs the same on every page and gets through any number of equal scores. */
const sortedSetPage: ReadPage = async (redis, { key, cursor, descending, min = '-inf', max = '+inf' }, count) => {
  const outside = descending ? [`(${max}`, '+inf'] : ['-inf', `(${min}`];
  const [before, inside] = await Promise.all([
    redis.call('ZCOUNT', key, ...outside.map(utf8)).then(Number),
    redis.call('ZCOUNT', key, utf8(min), utf8(max)).then(Number),
  ]);
  const done = Number(cursor ?? 0);
  const until = Math.min(inside, done + count);
  if (until <= done) return { entries: [] };
  const range = descending ? 'ZREVRANGE' : 'ZRANGE';
  const items = await redis.call<Bytes[]>(range, key, before + done, before + until - 1, 'WITHSCORES');
  return {
    entries: pairsOf(items).map(([id, score]) => ({ id, score })),
    next: until < inside ? String(until) : undefined,
  };
};

const streamPage: ReadPage = async (redis, { key, cursor, descending, ...bounds }, count) => {
  const [min = '-', max = '+'] = [bounds.min, bounds.max].map((ms) => ms?.replace(/\.\d*$/, ''));
  const [range, from, to] = descending ? (['XREVRANGE', max, min] as const) : (['XRANGE', min, max] as const);
  const items = await redis.call<StreamEntryReply[]>(range, key, utf8(cursor ?? from), utf8(to), 'COUNT', count);
  const last = items.length === count ? items.at(-1)?.[0] : undefined;
  return {
    entries: items.map(([id, fields]) => ({ id, pairs: pairsOf(fields) })),
    next: last && (descending ? idBefore : idAfter)(last),
  };
};

export const PAGE_READERS: Record<CollectionType, ReadPage> = {
  hash: hashPage,
  set: setPage,
  list: listPage,
  zset: sortedSetPage,
  stream: streamPage,
};

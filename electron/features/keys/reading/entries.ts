import { type Bytes, joinBytes, utf8 } from '../../../../shared/bytes.ts';
import type { CollectionType, Entry, EntryPage, EntryQuery } from '../../../../shared/keys/values.ts';
import { pairsOf } from '../../../../shared/pairs.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import { cellOf, type DecodedText, readValue } from '../cells.ts';
import { figureOf, type Pair } from '../replies.ts';
import { literalSearch } from '../search.ts';
import { idAfter, idBefore, type StreamEntryReply } from './streams.ts';
import { digestOf } from './values.ts';

interface RawEntry {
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

const PAGE_READERS: Record<CollectionType, ReadPage> = {
  hash: hashPage,
  set: setPage,
  list: listPage,
  zset: sortedSetPage,
  stream: streamPage,
};

const PAGE = 200;
const SEARCHED_AT_ONCE = 1000;
/** A search answers this soon with what it has, so that matches show as they are found and it can be given up. */
const SEARCH_MS = 150;

interface ReadEntry {
  raw: RawEntry;
  name: DecodedText;
  value?: DecodedText;
}

function read(raw: RawEntry, { type, decoders }: EntryQuery): ReadEntry {
  const { id, value, pairs } = raw;
  if (pairs) {
    const parts = pairs.map(([field, each]) =>
      joinBytes(readValue(field, decoders.field).bytes, utf8('='), readValue(each, decoders.value).bytes),
    );
    return { raw, name: { bytes: id }, value: { bytes: parts.join('  ') as Bytes } };
  }
  return {
    raw,
    name: type === 'list' ? { bytes: id } : readValue(id, type === 'hash' ? decoders.field : decoders.value),
    value: value === undefined ? undefined : readValue(value, decoders.value),
  };
}

function matcher({ type, search }: EntryQuery): (entry: ReadEntry) => boolean {
  const { test } = literalSearch(search);
  return ({ raw, name, value }) =>
    [...(type === 'list' ? [] : [raw.id, name.bytes]), raw.value, value?.bytes].some(
      (bytes) => bytes !== undefined && test(bytes),
    );
}

async function fieldTtls(redis: RedisStore, key: Bytes, fields: Bytes[]): Promise<(number | undefined)[]> {
  if (fields.length === 0 || !hasFieldExpiry(redis)) return [];
  const [ttls] = await redis.batch<Bytes[]>([['HPTTL', key, 'FIELDS', fields.length, ...fields]]);
  return Array.isArray(ttls) ? ttls.map(figureOf) : [];
}

/** One page of a collection. No command reads more than a page or, in a search, a thousand elements. */
export async function readEntries(redis: RedisStore, query: EntryQuery, signal?: AbortSignal): Promise<EntryPage> {
  const matches = matcher(query);
  const count = query.search ? SEARCHED_AT_ONCE : PAGE;
  const deadline = performance.now() + SEARCH_MS;
  let found: ReadEntry[] = [];
  let next = query.cursor;
  do {
    const page = await PAGE_READERS[query.type](redis, { ...query, cursor: next }, count);
    found = found.concat(page.entries.map((raw) => read(raw, query)).filter(matches));
    next = page.next;
  } while (next !== undefined && found.length < PAGE / 2 && performance.now() < deadline && !signal?.aborted);

  const ttls = await fieldTtls(redis, query.key, query.type === 'hash' ? found.map(({ raw }) => raw.id) : []);
  const entries = found.map(
    ({ raw: { id, score, value: bytes }, name, value }, at): Entry => ({
      id,
      name: cellOf(name),
      value: value && cellOf(value),
      score,
      ttlMs: ttls[at],
      digest: query.type === 'list' && bytes !== undefined ? digestOf(bytes) : undefined,
    }),
  );
  return { entries, next };
}

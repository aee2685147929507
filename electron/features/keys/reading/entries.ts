import { type Bytes, joinBytes, utf8 } from '../../../../shared/bytes.ts';
import type { Entry, EntryPage, EntryQuery } from '../../../../shared/keys/values.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import { cellOf, type DecodedText, readValue } from '../cells.ts';
import { figureOf } from '../replies.ts';
import { literalSearch } from '../search.ts';
import { PAGE_READERS, type RawEntry } from './pages.ts';
import { digestOf } from './values.ts';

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

import { inBatches } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { escapeGlob } from '../../model/mapping/template.ts';
import { SCAN_COUNT, wholeScanCount } from './layouts/list-records.ts';
import type { RedisStore } from './store.ts';

/** Beyond this, comparing a prefix's keys costs more than a scan of their own. */
const MOST_KEYS_EACH = 20_000;
const MOST_KEYS = 1_000_000;

/**
 * The store for one pass over several mappings. It scans once, now, and answers each later scan for one of the prefixes
 * with the keys that held it anywhere, so callers must check them. A key that exists throughout is still seen.
 */
export async function withSharedScan(redis: RedisStore, prefixes: Bytes[], signal?: AbortSignal): Promise<RedisStore> {
  const listed = new Map(prefixes.filter(Boolean).map((prefix) => [prefix, [] as Bytes[]]));
  if (listed.size < 2) return redis;
  const mostEach = Math.min(MOST_KEYS_EACH, MOST_KEYS / listed.size);
  const anyPrefix = new RegExp([...listed.keys()].map((prefix) => prefix.replace(/[^\w]/g, '\\$&')).join('|'));
  for await (const keys of redis.scan({ count: await wholeScanCount(redis), signal })) {
    for (const key of keys.filter((each) => anyPrefix.test(each))) {
      for (const [prefix, own] of listed) if (key.includes(prefix) && own.push(key) > mostEach) listed.delete(prefix);
    }
    if (listed.size === 0) return redis;
  }

  return {
    ...redis,
    async *scan(options = {}) {
      const glob = options.type === undefined ? options.match?.replace(/^\*/, '') : undefined;
      const [, keys] = [...listed].find(([prefix]) => glob?.startsWith(escapeGlob(prefix))) ?? [];
      yield* keys ? inBatches(keys, SCAN_COUNT) : redis.scan(options);
    },
  };
}

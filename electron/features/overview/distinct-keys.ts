import type { Bytes } from '../../../shared/bytes.ts';
import type { RedisStore, ScanOptions } from '../../stores/redis/store.ts';

/** `SCAN` repeats keys only from the buckets that it has just been through. */
const REMEMBERED = 10_000;

/** Scans without repeating a key, in bounded memory. */
export async function* distinctKeys(redis: RedisStore, options: ScanOptions): AsyncGenerator<Bytes[]> {
  let [older, recent] = [new Set<Bytes>(), new Set<Bytes>()];
  for await (const batch of redis.scan(options)) {
    if (recent.size > REMEMBERED) [older, recent] = [recent, new Set()];
    yield batch.filter((key) => !older.has(key) && !recent.has(key) && recent.add(key));
  }
}

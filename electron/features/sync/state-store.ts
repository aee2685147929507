import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { digest } from '../../pipeline/repair/state-format.ts';
import type { RedisStore } from '../../stores/redis/store.ts';

export const digestOf = (...parts: unknown[]): string => digest(JSON.stringify(parts));

/** Texts of one kind that an engine keeps at its destination, by an id of up to 32 ASCII characters. */
export interface StateStore {
  /** Creates nothing, so it is safe before an engine ever ran. */
  all(): Promise<Bytes[]>;
  put(entries: [id: string, text: Bytes][]): Promise<void>;
  remove(ids: string[]): Promise<void>;
}

const BATCH = 500;

export function redisStateStore(redis: RedisStore, engine: string, kind: string): StateStore {
  const key = utf8(`keyrow:${kind}:${engine}`);
  return {
    all: () => redis.call<Bytes[]>('HVALS', key),
    async put(entries) {
      for (const batch of inBatches(entries, BATCH)) {
        await redis.call('HSET', key, ...batch.flatMap(([id, text]) => [utf8(id), text]));
      }
    },
    async remove(ids) {
      for (const batch of inBatches(ids, BATCH)) await redis.call('HDEL', key, ...batch.map(utf8));
    },
  };
}

import { inBatches } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import type { RedisStore } from '../store.ts';
import { type Layout, readEach } from './layout.ts';

const KEYS_PER_CALL = 100;

/** `MGET` gives nil for a key of another type too, so its nils count only if none of those keys exists. */
async function readTogether(redis: RedisStore, refs: RecordRef[]): Promise<(Bytes | null | undefined)[]> {
  if (redis.isCluster) return [];
  const keys = refs.map(({ key }) => key);
  const replies = await redis.batch<(Bytes | null)[]>(
    inBatches(keys, KEYS_PER_CALL).map((group) => ['MGET', ...group]),
  );
  if (!replies.every((reply) => Array.isArray(reply))) return [];
  // `flat` is several times slower.
  const values = ([] as (Bytes | null)[]).concat(...replies);
  const nils = keys.filter((_, at) => values[at] === null);
  const [existing] = nils.length > 0 ? await redis.batch([['EXISTS', ...nils]]) : ['0'];
  return existing === '0' ? values : values.map((value) => value ?? undefined);
}

/** Holds both `string` and `json` records. */
export const stringLayout: Layout = {
  keyType: 'string',
  read: async (redis, refs) => readEach(redis, refs, ({ key }) => ['GET', key], await readTogether(redis, refs)),
  checks: ({ key }, stored) => [{ read: ['GET', key], reply: stored }],
  writes: ({ key }, _before, after) => [after === null ? ['DEL', key] : ['SET', key, after as Bytes, 'KEEPTTL']],
};

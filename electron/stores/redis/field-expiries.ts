import type { Bytes } from '../../../shared/bytes.ts';
import type { Command, RedisStore } from './store.ts';

/** A hash field that expires by itself, and when, in epoch milliseconds on the server's clock. */
export type FieldExpiry = [field: Bytes, at: number];

export const expireField = (key: Bytes, [field, at]: FieldExpiry): Command => [
  'HPEXPIREAT',
  key,
  at,
  'FIELDS',
  1,
  field,
];

/** For each hash, those of the named fields that expire. None do on a server that cannot be asked. */
export async function readFieldExpiries(
  redis: RedisStore,
  hashes: { key: Bytes; fields: Bytes[] }[],
): Promise<FieldExpiry[][]> {
  const replies = await redis.batch<Bytes[]>(
    hashes.map(({ key, fields }) => ['HPEXPIRETIME', key, 'FIELDS', fields.length, ...fields]),
  );
  return hashes.map(({ fields }, index) => {
    const times = replies[index];
    return Array.isArray(times)
      ? fields.map((field, at): FieldExpiry => [field, Number(times[at])]).filter(([, time]) => time > 0)
      : [];
  });
}

import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { firstItems, secondItems } from '../../../shared/pairs.ts';
import { pairsOf } from '../../mapping/shapes/hash.ts';
import { type GuardCheck, MAX_ARGUMENTS } from '../guarded-change.ts';
import type { Command } from '../store.ts';
import { readHashesInBulk } from './bulk-hashes.ts';
import { type Layout, readEach } from './layout.ts';

export const hashLayout: Layout = {
  keyType: 'hash',

  async read(redis, refs) {
    const known = await readHashesInBulk(
      redis,
      refs.map(({ key }) => key),
    );
    return readEach(redis, refs, ({ key }) => ['HGETALL', key], known);
  },

  checks({ key }, stored) {
    const pairs = Array.isArray(stored) ? stored : [];
    const values = inBatches(pairs, MAX_ARGUMENTS).map(
      (batch): GuardCheck => ({
        read: ['HMGET', key, ...firstItems(batch)],
        reply: secondItems(batch),
      }),
    );
    return [{ read: ['HLEN', key], reply: utf8(String(pairs.length / 2)) }, ...values];
  },

  writes({ key }, before, after) {
    if (after === null) return [['DEL', key]];
    const [old, wanted] = [pairsOf(before), pairsOf(after)];
    const set: Bytes[] = [];
    for (const [field, value] of wanted) if (old.get(field) !== value) set.push(field, value);
    const removed = [...old.keys()].filter((field) => !wanted.has(field));
    // Setting comes first, so that the hash is never empty and never loses its expiry.
    return [
      ...inBatches(set, MAX_ARGUMENTS).map((pairs): Command => ['HSET', key, ...pairs]),
      ...inBatches(removed, MAX_ARGUMENTS).map((fields): Command => ['HDEL', key, ...fields]),
    ];
  },
};

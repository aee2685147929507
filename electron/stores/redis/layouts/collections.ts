import { inBatches } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import { MAX_RECORD_ROWS } from '../../../../shared/settings/related.ts';
import { packItems, unpackItems } from '../../../model/mapping/shapes/collection.ts';
import { type GuardCheck, MAX_ARGUMENTS } from '../guarded-change.ts';
import type { Command } from '../store.ts';
import { type Found, type Layout, readEach } from './layout.ts';

const count = (items: Bytes[]) => String(items.length) as Bytes;

const rewrite =
  (add: 'RPUSH' | 'SADD'): Layout['writes'] =>
  ({ key }, _before, after) => [
    ['DEL', key],
    ...inBatches(unpackItems(after), MAX_ARGUMENTS).map((items): Command => [add, key, ...items]),
  ];

const packed = (found: Found[], inOrder: (items: Bytes[]) => Bytes[]) =>
  found.map((items) => (Array.isArray(items) ? packItems(inOrder(items)) : items));

// Both read one item more than a record may hold, so that a longer key is known for one without being read whole.

export const listLayout: Layout = {
  keyType: 'list',
  read: async (redis, refs) =>
    packed(await readEach(redis, refs, ({ key }) => ['LRANGE', key, 0, MAX_RECORD_ROWS]), (items) => items),
  checks: ({ key }, stored) => [{ read: ['LRANGE', key, 0, MAX_RECORD_ROWS], reply: unpackItems(stored) }],
  writes: rewrite('RPUSH'),
};

export const setLayout: Layout = {
  keyType: 'set',
  read: async (redis, refs) =>
    packed(await readEach(redis, refs, ({ key }) => ['SRANDMEMBER', key, MAX_RECORD_ROWS + 1]), (items) =>
      items.sort(),
    ),
  checks({ key }, stored) {
    const members = unpackItems(stored);
    const hasAll = (some: Bytes[]): GuardCheck => ({
      read: ['SMISMEMBER', key, ...some],
      reply: some.map(() => '1' as Bytes),
    });
    return [{ read: ['SCARD', key], reply: count(members) }, ...inBatches(members, MAX_ARGUMENTS).map(hasAll)];
  },
  writes: rewrite('SADD'),
};

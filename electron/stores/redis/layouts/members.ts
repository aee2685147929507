import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { type Layout, readEach } from './layout.ts';

/** A ref without a member stands for a key of the wrong type, which fails whatever is asked of it. */
const memberOf = (ref: RecordRef): Bytes => ref.member ?? utf8('');

export const hashFieldLayout: Layout = {
  keyType: 'hash',
  memberScan: 'HSCAN',
  read: (redis, refs) => readEach(redis, refs, (ref) => ['HGET', ref.key, memberOf(ref)]),
  checks: (ref, stored) => [{ read: ['HGET', ref.key, memberOf(ref)], reply: stored }],
  writes: (ref, _before, after) => [
    after === null ? ['HDEL', ref.key, memberOf(ref)] : ['HSET', ref.key, memberOf(ref), after as Bytes],
  ],
};

export const zsetMemberLayout: Layout = {
  keyType: 'zset',
  memberScan: 'ZSCAN',
  read: (redis, refs) => readEach(redis, refs, (ref) => ['ZSCORE', ref.key, memberOf(ref)]),
  checks: (ref, stored) => [{ read: ['ZSCORE', ref.key, memberOf(ref)], reply: stored, numeric: true }],
  writes: (ref, _before, after) => [
    after === null ? ['ZREM', ref.key, memberOf(ref)] : ['ZADD', ref.key, after as Bytes, memberOf(ref)],
  ],
};

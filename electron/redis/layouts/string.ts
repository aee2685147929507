import type { Bytes } from '../../../shared/bytes.ts';
import { type Layout, readEach } from './layout.ts';

/** Holds both `string` and `json` records. */
export const stringLayout: Layout = {
  keyType: 'string',
  read: (redis, refs) => readEach(redis, refs, ({ key }) => ['GET', key]),
  checks: ({ key }, stored) => [{ read: ['GET', key], reply: stored }],
  writes: ({ key }, _before, after) => [after === null ? ['DEL', key] : ['SET', key, after as Bytes, 'KEEPTTL']],
};

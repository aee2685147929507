import type { Bytes } from '../../../shared/bytes.ts';
import type { ReplyFormat } from '../../stores/redis/reply-reader.ts';

/** A reply with the RESP2 type that it came in: `+OK` and `"OK"` differ here. */
export type TypedReply =
  | { type: 'status' | 'error' | 'integer'; text: Bytes }
  | { type: 'bulk'; text: Bytes; length: number }
  | { type: 'nil' }
  | { type: 'array'; items: TypedReply[]; length: number };

export const TYPED: ReplyFormat<TypedReply> = {
  maxBytes: 256 * 1024,
  maxItems: 10_000,
  nil: { type: 'nil' },
  line: (type, text) => ({ type, text }),
  bulk: (text, length) => ({ type: 'bulk', text, length }),
  array: (items, length) => ({ type: 'array', items, length }),
};

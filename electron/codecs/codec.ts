import type { LosslessNumber } from 'lossless-json';
import type { Bytes } from '../../shared/bytes.ts';

/**
 * A decoded value. Numbers keep their digits, objects are `Map`s so that order and every name survive, and
 * `Uint8Array` is binary data. Dates and times become ISO 8601 text, with an offset only if the source had one.
 */
export type Value = null | boolean | string | LosslessNumber | Uint8Array | Value[] | Map<string, Value>;

/** What is left when every encoding is taken off: plain bytes (text, JSON text), or a serializer's structure. */
export type Content = { kind: 'bytes'; bytes: Bytes } | { kind: 'value'; value: Value };

export interface Decoded {
  content: Content;
  /** The chain that was taken off, outermost first, such as `gzip+java`; `text` if there was none. */
  encoding: string;
}

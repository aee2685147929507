import type { LosslessNumber } from 'lossless-json';
import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';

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

export interface Serializer {
  /** Throws `DecodeError` unless all of `bytes` are one value. */
  read(bytes: Bytes): Value;
  /** Undefined where the application might read the result differently from `like`, whose types are kept. */
  write?(value: Value, like?: Bytes): Bytes | undefined;
}

/** Bytes are not what their encoding says. The message is a reason for users. */
export class DecodeError extends KeyrowError {
  constructor(reason: Message) {
    super('invalid', reason);
  }
}

/** The bytes may be valid, but are more than Keyrow is willing to decode. */
export class LimitError extends DecodeError {}

export const MAX_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 200;

export function checkSize({ length }: string): void {
  if (length > MAX_BYTES) throw new LimitError(msg('codecs.tooLarge', { maxBytes: MAX_BYTES / 2 ** 20 }));
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new LimitError(msg('codecs.tooDeep', { maxDepth: MAX_DEPTH }));
}

/** The result of `read`, or undefined if it finds its input undecodable. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DecodeError) return undefined;
    throw error;
  }
}

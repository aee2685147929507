import type { Bytes } from '../../../shared/bytes.ts';

/** A reply with the RESP2 type that it came in, which ioredis does not keep: `+OK` and `"OK"` differ here. */
export type TypedReply =
  | { type: 'status' | 'error' | 'integer'; text: Bytes }
  | { type: 'bulk'; text: Bytes; length: number }
  | { type: 'nil' }
  | { type: 'array'; items: TypedReply[]; length: number };

const KEPT_BYTES = 256 * 1024;
const KEPT_ITEMS = 10_000;
const LINE_TYPES = { '+': 'status', '-': 'error', ':': 'integer' } as const;

/** Reads replies from a socket's chunks. It keeps the start of a long string or array, and its true length. */
export class ReplyReader {
  #input = '';
  #at = 0;
  readonly #replies: Generator<void>;

  constructor(onReply: (reply: TypedReply) => void) {
    this.#replies = this.#all(onReply);
  }

  write(chunk: Buffer): void {
    this.#input = this.#input.slice(this.#at) + chunk.toString('latin1');
    this.#at = 0;
    this.#replies.next();
  }

  *#all(onReply: (reply: TypedReply) => void): Generator<void> {
    while (true) onReply(yield* this.#reply());
  }

  *#reply(): Generator<void, TypedReply> {
    const line = yield* this.#line();
    const mark = line.charAt(0);
    if (mark === '+' || mark === '-' || mark === ':') return { type: LINE_TYPES[mark], text: line.slice(1) as Bytes };
    const length = Number(line.slice(1));
    if (length < 0) return { type: 'nil' };
    if (mark === '$') return { type: 'bulk', text: yield* this.#bulk(length), length };
    const items: TypedReply[] = [];
    for (let index = 0; index < length; index++) {
      const item = yield* this.#reply();
      if (index < KEPT_ITEMS) items.push(item);
    }
    return { type: 'array', items, length };
  }

  *#line(): Generator<void, string> {
    while (true) {
      const end = this.#input.indexOf('\r\n', this.#at);
      if (end >= 0) {
        const line = this.#input.slice(this.#at, end);
        this.#at = end + 2;
        return line;
      }
      yield;
    }
  }

  *#bulk(length: number): Generator<void, Bytes> {
    let text = '';
    for (let left = length; ; yield) {
      const taken = Math.min(left, this.#input.length - this.#at);
      text += this.#input.slice(this.#at, this.#at + Math.min(taken, KEPT_BYTES - text.length));
      this.#at += taken;
      left -= taken;
      if (left === 0) break;
    }
    yield* this.#line();
    return text as Bytes;
  }
}

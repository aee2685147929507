import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { ReplyError } from './failures.ts';
import type { Reply } from './store.ts';

type LineType = 'status' | 'error' | 'integer';

/** How replies are built. A string or array beyond its limit comes as its start, with its true length. */
export interface ReplyFormat<Value> {
  maxBytes: number;
  maxItems: number;
  nil: Value;
  line(type: LineType, text: Bytes): Value;
  bulk(text: Bytes, length: number): Value;
  array(items: Value[], length: number): Value;
}

/** More than V8 can hold, yet a small integer, which keeps the reader off floating point. */
const NO_LIMIT = 2 ** 30 - 1;

export const PLAIN: ReplyFormat<Reply | ReplyError> = {
  maxBytes: NO_LIMIT,
  maxItems: NO_LIMIT,
  nil: null,
  line: (type, text) => (type === 'error' ? new ReplyError(showBytes(text)) : text),
  bulk: (text) => text,
  array: (items) => items as Reply[],
};

interface OpenArray<Value> {
  items: Value[];
  length: number;
  left: number;
  outer: OpenArray<Value> | undefined;
}

const LINE_TYPES: Record<string, LineType> = { '+': 'status', '-': 'error', ':': 'integer' };
const [STAR, DOLLAR, MINUS, RETURN, ZERO] = [0x2a, 0x24, 0x2d, 0x0d, 0x30];
/** V8 copies a shorter slice. A longer one would keep its whole chunk alive. */
const SHARED_SLICE = 13;

/** Reads RESP2 from a socket's chunks. It makes no promise per reply and no buffer per field, which a driver does. */
export class ReplyReader<Value> {
  readonly #format: ReplyFormat<Value>;
  readonly #onReply: (reply: Value) => void;
  /** What the last chunk left unfinished: a line, a string, and the arrays around them. */
  #line: Buffer | undefined;
  #bulk: { text: string; length: number; left: number } | undefined;
  #array: OpenArray<Value> | undefined;

  constructor(format: ReplyFormat<Value>, onReply: (reply: Value) => void) {
    this.#format = format;
    this.#onReply = onReply;
  }

  /** Throws if the bytes are not RESP2. */
  write(chunk: Buffer): void {
    const format = this.#format;
    // The middle of a line beyond the limit is dropped.
    if (this.#line && this.#line.length > format.maxBytes + 1 && !chunk.includes('\n')) return;
    const data = this.#line ? Buffer.concat([this.#line, chunk]) : chunk;
    const text = data.toString('latin1');
    const cut = (from: number, length: number, most = format.maxBytes) => {
      const to = from + Math.min(length, most);
      return (to - from < SHARED_SLICE ? text.slice(from, to) : data.toString('latin1', from, to)) as Bytes;
    };
    let at = 0;
    while (at < text.length) {
      const bulk = this.#bulk;
      const mark = text.charCodeAt(at);
      if (bulk) {
        const taken = Math.min(bulk.left, text.length - at);
        bulk.text += cut(at, taken, Math.min(bulk.length, format.maxBytes) - bulk.text.length);
        at += taken;
        bulk.left -= taken;
        if (bulk.left > 0) break;
        this.#bulk = undefined;
        this.#add(format.bulk(bulk.text as Bytes, bulk.length));
      } else if (mark === DOLLAR || mark === STAR) {
        let length = 0;
        let end = at + 1;
        for (; end < text.length && text.charCodeAt(end) !== RETURN; end++)
          length = length * 10 + text.charCodeAt(end) - ZERO;
        if (end + 2 > text.length) break;
        const isNil = text.charCodeAt(at + 1) === MINUS;
        at = end + 2;
        if (isNil) this.#add(format.nil);
        else if (mark === STAR && length === 0) this.#add(format.array([], 0));
        else if (mark === STAR) this.#array = { items: [], length, left: length, outer: this.#array };
        else if (at + length + 2 > text.length) this.#bulk = { text: '', length, left: length + 2 };
        else {
          this.#add(format.bulk(cut(at, length), length));
          at += length + 2;
        }
      } else {
        const type = LINE_TYPES[text.charAt(at)];
        if (!type) throw new Error('Protocol error');
        const end = text.indexOf('\n', at);
        if (end < 0) break;
        this.#add(format.line(type, cut(at + 1, end - at - 2)));
        at = end + 1;
      }
    }
    this.#line = at < text.length ? data.subarray(at) : undefined;
  }

  #add(value: Value): void {
    for (let array = this.#array; array; array = this.#array) {
      if (array.items.length < this.#format.maxItems) array.items.push(value);
      if (--array.left > 0) return;
      this.#array = array.outer;
      value = this.#format.array(array.items, array.length);
    }
    this.#onReply(value);
  }
}

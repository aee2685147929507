import type { Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import type { RedisNode, RedisStore } from './store.ts';

interface Replies {
  /** Null is an absent key. */
  HGETALL: Bytes[] | null;
  PTTL: Bytes;
}

/** Undefined for a key that could not be read this way. */
type Answer<Name extends keyof Replies = keyof Replies> = Replies[Name] | undefined;

const FEWEST_KEYS = 20;
const SILENCE_MS = 5000;
const [STAR, COLON, RETURN, ZERO] = [0x2a, 0x3a, 0x0d, 0x30];

/**
 * Pipelined reads on a socket of its own. The driver makes a promise per command and a buffer per field, which is most
 * of the cost of a comparison; this cuts the replies straight out of the text that arrives.
 */
class BulkReader {
  readonly #connection: Redis;
  readonly #waiting: { count: number; answers: Answer[]; resolve(answers: Answer[]): void }[] = [];
  readonly #silence = setTimeout(
    () => this.#waiting.length > 0 && this.#connection.stream.destroy(),
    SILENCE_MS,
  ).unref();
  #text = '';
  /** How long `#text` must be before it is worth looking at again. */
  #needed = 0;
  #fields: Bytes[] = [];
  #fieldsLeft = 0;

  constructor(connection: Redis, onClose: () => void) {
    this.#connection = connection;
    connection.stream.removeAllListeners('data').on('data', (chunk: Buffer) => this.#receive(chunk));
    connection.stream.once('close', () => {
      onClose();
      clearTimeout(this.#silence);
      for (const { resolve } of this.#waiting.splice(0)) resolve([]);
    });
  }

  read(name: keyof Replies, keys: Bytes[]): Promise<Answer[]> {
    const { stream } = this.#connection;
    if (!stream.writable) return Promise.resolve([]);
    const start = `*2\r\n$${name.length}\r\n${name}\r\n$`;
    stream.write(keys.map((key) => `${start}${key.length}\r\n${key}\r\n`).join(''), 'latin1');
    this.#silence.refresh();
    return new Promise((resolve) => this.#waiting.push({ count: keys.length, answers: [], resolve }));
  }

  #receive(chunk: Buffer): void {
    this.#silence.refresh();
    this.#text += chunk.toString('latin1');
    if (this.#text.length < this.#needed) return;
    const text = this.#text;
    let at = 0;
    this.#needed = 0;
    for (;;) {
      let size = 0;
      let end = at + 1;
      for (; end < text.length && text.charCodeAt(end) !== RETURN; end++)
        size = size * 10 + text.charCodeAt(end) - ZERO;
      const next = end + 2;
      if (next > text.length) break;
      if (this.#fieldsLeft > 0) {
        if (next + size + 2 > text.length) {
          this.#needed = next + size + 2 - at;
          break;
        }
        this.#fields.push(text.slice(next, next + size) as Bytes);
        at = next + size + 2;
        if (--this.#fieldsLeft === 0) this.#deliver(this.#fields);
        continue;
      }
      // A reply is a list, or else a number or an error on one line.
      const type = text.charCodeAt(at);
      if (type === COLON) this.#deliver(text.slice(at + 1, end) as Bytes);
      else if (type !== STAR) this.#deliver(undefined);
      else if (size === 0) this.#deliver(null);
      else [this.#fields, this.#fieldsLeft] = [[], size];
      at = next;
    }
    this.#text = text.slice(at);
  }

  #deliver(answer: Answer): void {
    const [first] = this.#waiting;
    if (first && first.answers.push(answer) === first.count) this.#waiting.shift()?.resolve(first.answers);
  }
}

const readers = new WeakMap<RedisNode, Promise<BulkReader | undefined>>();

function readerOf(node: RedisNode): Promise<BulkReader | undefined> {
  const forget = () => void readers.delete(node);
  const reader = readers.get(node) ?? node.connect().then((connection) => new BulkReader(connection, forget), forget);
  readers.set(node, reader);
  return reader;
}

/** Many keys at once. Whatever goes wrong, with a key or the connection, is left for plain commands to meet and explain. */
export async function readInBulk<Name extends keyof Replies>(
  redis: RedisStore,
  name: Name,
  keys: Bytes[],
): Promise<Answer<Name>[]> {
  const [node] = redis.isCluster || keys.length < FEWEST_KEYS ? [] : await redis.masters();
  return ((await (node && (await readerOf(node))?.read(name, keys))) ?? []) as Answer<Name>[];
}

import type { Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import type { RedisNode, RedisStore } from '../store.ts';

/** Null is an absent key; undefined is one that could not be read this way. */
type Hash = Bytes[] | null | undefined;

const FEWEST_KEYS = 20;
const SILENCE_MS = 5000;
const [STAR, RETURN, ZERO] = [0x2a, 0x0d, 0x30];

/**
 * Pipelined `HGETALL` on a socket of its own. The driver makes a promise per command and a buffer per field, which is most
 * of the cost of a comparison; this cuts the replies straight out of the text that arrives.
 */
class HashReader {
  readonly #connection: Redis;
  readonly #waiting: { count: number; hashes: Hash[]; resolve(hashes: Hash[]): void }[] = [];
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

  read(keys: Bytes[]): Promise<Hash[]> {
    const { stream } = this.#connection;
    if (!stream.writable) return Promise.resolve([]);
    stream.write(keys.map((key) => `*2\r\n$7\r\nHGETALL\r\n$${key.length}\r\n${key}\r\n`).join(''), 'latin1');
    this.#silence.refresh();
    return new Promise((resolve) => this.#waiting.push({ count: keys.length, hashes: [], resolve }));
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
      // A reply is a list, or else an error on one line.
      const isList = text.charCodeAt(at) === STAR;
      if (isList && size > 0) [this.#fields, this.#fieldsLeft] = [[], size];
      else this.#deliver(isList ? null : undefined);
      at = next;
    }
    this.#text = text.slice(at);
  }

  #deliver(hash: Hash): void {
    const [first] = this.#waiting;
    if (first && first.hashes.push(hash) === first.count) this.#waiting.shift()?.resolve(first.hashes);
  }
}

const readers = new WeakMap<RedisNode, Promise<HashReader | undefined>>();

function readerOf(node: RedisNode): Promise<HashReader | undefined> {
  const forget = () => void readers.delete(node);
  const reader = readers.get(node) ?? node.connect().then((connection) => new HashReader(connection, forget), forget);
  readers.set(node, reader);
  return reader;
}

/** Many hashes at once. Whatever goes wrong, with a key or the connection, is left for plain commands to meet and explain. */
export async function readHashesInBulk(redis: RedisStore, keys: Bytes[]): Promise<Hash[]> {
  const [node] = redis.isCluster || keys.length < FEWEST_KEYS ? [] : await redis.masters();
  return (await (node && (await readerOf(node))?.read(keys))) ?? [];
}

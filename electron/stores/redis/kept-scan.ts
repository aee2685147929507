import { setImmediate } from 'node:timers/promises';
import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { PrefixIndex } from '../../model/mapping/prefix-index.ts';
import { SCAN_COUNT } from './layouts/list-records.ts';
import type { RedisStore, ScanOptions } from './store.ts';

/** The names of more keys take too much memory. */
export const MOST_KEPT_KEYS = 2_000_000;
const KEYS_PER_CALL = 5000;
/** A search for the encoding of keys needs only the first few. */
const FEW = 50;

/** One `SCAN`, which goes only as far as its furthest reader. */
class Names {
  readonly #source: AsyncIterator<Bytes[]>;
  readonly #replies: Promise<IteratorResult<Bytes[]>>[] = [];

  constructor(redis: RedisStore) {
    this.#source = redis.scan({ count: KEYS_PER_CALL })[Symbol.asyncIterator]();
  }

  async *all(signal?: AbortSignal): AsyncGenerator<Bytes[]> {
    for (let at = 0; ; at++) {
      signal?.throwIfAborted();
      const { done, value } = await this.#reply(at);
      if (done) return;
      // The server works on the next reply while the reader deals with this one.
      this.#reply(at + 1).catch(() => {});
      yield value;
      await setImmediate();
    }
  }

  #reply(at: number): Promise<IteratorResult<Bytes[]>> {
    this.#replies[at] ??= this.#source.next();
    return this.#replies[at];
  }
}

async function sortByPrefix(names: Names, prefixes: PrefixIndex, signal?: AbortSignal): Promise<Map<Bytes, Bytes[]>> {
  const sorted = new Map<Bytes, Bytes[]>();
  for await (const keys of names.all(signal)) {
    for (const key of keys)
      for (const prefix of prefixes.of(key)) sorted.get(prefix)?.push(key) ?? sorted.set(prefix, [key]);
  }
  return sorted;
}

/**
 * One `SCAN` for a search for mappings, their comparisons and a count of what they cover. Until `release`, the scans of
 * `redis` take turns, so that comparisons which are started together read one at a time and only settle together.
 * They may give keys that do not match, so callers must check them. A key that exists throughout is still seen.
 */
export class KeptScan {
  readonly redis: RedisStore;
  readonly #live: RedisStore;
  readonly #turn = inTurn();
  #shared?: { names: Promise<Names | undefined>; prefixes: PrefixIndex; sorted?: Map<Bytes, Bytes[]> };

  /** Each scan goes to the server, in its turn, where there are too many keys or its caller holds it to a rate. */
  constructor(redis: RedisStore, keyCount: Promise<number | undefined>, { isPaced = false } = {}) {
    this.#live = redis;
    const names = keyCount.then((count = Infinity) =>
      count > MOST_KEPT_KEYS || isPaced ? undefined : new Names(redis),
    );
    this.#shared = { names, prefixes: new PrefixIndex([]) };
    this.redis = { ...redis, scan: (options = {}) => this.#scan(options) };
  }

  /** Names the prefixes that will be scanned for, so that each is given only its own keys. */
  expect(prefixes: Bytes[]): void {
    if (this.#shared) this.#shared = { names: this.#shared.names, prefixes: new PrefixIndex(prefixes.filter(Boolean)) };
  }

  /** Frees the names. Later scans go to the server. */
  release(): void {
    this.#shared = undefined;
  }

  async *#scan(options: ScanOptions): AsyncGenerator<Bytes[]> {
    const shared = this.#shared;
    if (!shared) return yield* this.#live.scan(options);
    const endTurn = await new Promise<() => void>((begin) => this.#turn(() => new Promise<void>((end) => begin(end))));
    try {
      const { match = utf8(''), type, signal } = options;
      const names = await shared.names;
      if (!names || type !== undefined) return yield* this.#live.scan(options);
      const isAnywhere = match.startsWith('*');
      const [fixed = ''] = /^(?:\\.|[^*?[\\])*/s.exec(match.slice(isAnywhere ? 1 : 0)) ?? [];
      const [prefix] = shared.prefixes.of(fixed.replace(/\\(.)/gs, '$1') as Bytes);
      if (prefix !== undefined) {
        shared.sorted ??= await sortByPrefix(names, shared.prefixes, signal);
        const keys = shared.sorted.get(prefix) ?? [];
        if (isAnywhere) yield keys.slice(0, FEW);
        else return yield* inBatches(keys, SCAN_COUNT);
      }
      yield* names.all(signal);
    } finally {
      endTurn();
    }
  }
}

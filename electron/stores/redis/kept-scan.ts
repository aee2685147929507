import { setImmediate } from 'node:timers/promises';
import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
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

/**
 * One `SCAN` for a search for mappings, their comparisons and a count of what they cover. Until `release`, the scans of
 * `redis` may give keys that do not match, so callers must check them. A key that exists throughout is still seen.
 */
export class KeptScan {
  readonly redis: RedisStore;
  readonly #live: RedisStore;
  #names: Promise<Names | undefined> | undefined;
  #sorted: { prefixes: PrefixIndex; keys: Map<Bytes, Bytes[]> } | undefined;

  /** Each scan goes to the server where there are too many keys, or where its caller holds it to a rate. */
  constructor(redis: RedisStore, keyCount: Promise<number | undefined>, { isPaced = false } = {}) {
    this.#live = redis;
    this.#names = keyCount.then((count = Infinity) =>
      count > MOST_KEPT_KEYS || isPaced ? undefined : new Names(redis),
    );
    this.redis = { ...redis, scan: (options = {}) => this.#scan(options) };
  }

  /** Reads the rest of the names, so that a scan for one of these prefixes gets only its own. */
  async sortBy(all: Bytes[], signal?: AbortSignal): Promise<void> {
    const names = await this.#names;
    if (!names) return;
    const keys = new Map(all.filter(Boolean).map((prefix) => [prefix, [] as Bytes[]]));
    const prefixes = new PrefixIndex([...keys.keys()]);
    for await (const batch of names.all(signal)) {
      for (const key of batch) for (const prefix of prefixes.of(key)) keys.get(prefix)?.push(key);
    }
    this.#sorted = { prefixes, keys };
  }

  /** Frees the names. Later scans go to the server. */
  release(): void {
    this.#names = undefined;
    this.#sorted = undefined;
  }

  async *#scan(options: ScanOptions): AsyncGenerator<Bytes[]> {
    const { match = utf8(''), type, signal } = options;
    const names = await this.#names;
    if (!names || type !== undefined) return yield* this.#live.scan(options);
    const isAnywhere = match.startsWith('*');
    const [fixed = ''] = /^(?:\\.|[^*?[\\])*/s.exec(match.slice(isAnywhere ? 1 : 0)) ?? [];
    const [prefix] = this.#sorted?.prefixes.of(fixed.replace(/\\(.)/gs, '$1') as Bytes) ?? [];
    const keys = prefix && this.#sorted?.keys.get(prefix);
    if (keys && !isAnywhere) return yield* inBatches(keys, SCAN_COUNT);
    if (keys) yield keys.slice(0, FEW);
    yield* names.all(signal);
  }
}

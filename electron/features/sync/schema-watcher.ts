import type { Mapping } from '../../model/mapping/mapping.ts';
import { findEncodings, glimpsesOtherEncoding } from '../../stores/redis/layouts/find-encodings.ts';
import { isReplica } from '../../stores/sql/server-facts.ts';
import { type BoundMapping, compileMapping } from '../../workspace/mappings.ts';

const CHECK_EVERY_MS = 30_000;
/** A search for a key may go through all of Redis, so it takes at most a hundredth of the time. */
const REST_PER_SEARCH = 100;

const shapeOf = ({ table, relatedTables }: Mapping) =>
  JSON.stringify([table, ...relatedTables].map(({ columns, uniqueKeys }) => [columns, uniqueKeys]));

/**
 * Notices when a run's binding is out of date: its tables' columns, the server's role, or how keys are encoded.
 * Only the last takes a scan. It runs beside the engine's work, and never for an engine that is idle.
 */
export class SchemaWatcher {
  readonly #bound: BoundMapping;
  readonly #closing = new AbortController();
  #checkedAt = performance.now();
  #searchDueAt = 0;
  #hadWork = false;
  #isReencoded = false;

  constructor(bound: BoundMapping) {
    this.#bound = bound;
  }

  /** Makes the next `hasChanged` look. */
  suspect(): void {
    this.#checkedAt = Number.NEGATIVE_INFINITY;
  }

  /** The engine had records to write. If their keys are encoded otherwise by now, it missed them. */
  noteWork(): void {
    this.#hadWork = true;
  }

  async hasChanged(): Promise<boolean> {
    if (this.#isReencoded) return true;
    if (performance.now() - this.#checkedAt < CHECK_EVERY_MS) return false;
    const { mapping, table, onReplica, redis } = this.#bound;
    const fresh = await compileMapping(table.sql, mapping.name, mapping.settings);
    if (shapeOf(fresh) !== shapeOf(mapping) || (await isReplica(table.sql)) !== onReplica) return true;
    const isDue = performance.now() >= this.#searchDueAt;
    if (isDue && (this.#hadWork || (await glimpsesOtherEncoding(redis, mapping)))) void this.#search(fresh);
    this.#checkedAt = performance.now();
    return false;
  }

  close(): void {
    this.#closing.abort();
  }

  async #search(plain: Mapping): Promise<void> {
    const { redis, layout, mapping } = this.#bound;
    const known = mapping.identity.encodings;
    const startedAt = performance.now();
    [this.#hadWork, this.#searchDueAt] = [false, Number.POSITIVE_INFINITY];
    try {
      const { key, member } = await findEncodings(redis, layout, plain, false, this.#closing.signal);
      // With no key left to look at, the encoding is only a default, and no reason to drop the one that was seen.
      this.#isReencoded =
        key.like !== undefined && (key.chain !== known.key.chain || member.chain !== known.member.chain);
    } catch {
      // The run reports a Redis that is away.
      this.#hadWork = true;
    }
    this.#searchDueAt = startedAt + REST_PER_SEARCH * (performance.now() - startedAt);
  }
}

import type { Row, Stored } from '../model/mapping/shapes/shape.ts';
import type { Pace } from './pace.ts';

const FIRST_BATCH = 12;
const MAX_GROWTH = 32;
const BATCH_BYTES = 2 * 2 ** 20;
const MOST_MEASURED = 50;
/** However short a cell or field is, it takes memory. */
const BYTES_PER_PART = 24;

export function bytesIn(value: Stored | Row | null): number {
  if (typeof value === 'string' || value === null) return value?.length ?? 0;
  const related = 'related' in value ? (value.related?.flat() ?? []) : [];
  return [...value, ...related].reduce((sum, part) => sum + BYTES_PER_PART + bytesIn(part), 0);
}

/** How many of one mapping's records to read at once: few until their size is known, then as many as fit in some megabytes. */
export class BatchSize {
  readonly #pace: Pace;
  #fitting = FIRST_BATCH;

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  /** As many as fit in memory, whatever the rate limit. */
  get fitting(): number {
    return this.#fitting;
  }

  /** Notes how many bytes some records took, on both sides together. */
  observe(records: number, bytes: number): void {
    const fitting = bytes > 0 ? Math.ceil((BATCH_BYTES * records) / bytes) : BATCH_BYTES;
    this.#fitting = Math.min(fitting, this.#fitting * MAX_GROWTH);
  }

  /** Notes the size of a sample of these records. Those of which nothing was read, and so have none, say nothing. */
  sample<Item>(records: readonly Item[], bytesOf: (record: Item) => number): void {
    const step = Math.ceil(records.length / MOST_MEASURED);
    let [count, bytes] = [0, 0];
    for (let at = 0; at < records.length; at += step) {
      const size = bytesOf(records[at] as Item);
      if (size > 0) count++;
      bytes += size;
    }
    this.observe(count, bytes);
  }

  /** Each batch is cut when it is asked for, so it follows what the earlier ones showed. */
  *split<Item>(items: readonly Item[]): Generator<Item[]> {
    for (let at = 0; at < items.length; ) {
      const batch = items.slice(at, at + Math.min(this.#fitting, this.#pace.batchSize));
      at += batch.length;
      yield batch;
    }
  }
}

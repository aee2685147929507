import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Page } from '../../shared/api/common.ts';

const BATCH_ITEMS = 1000;
const BATCH_CHARACTERS = 4_000_000;

/** An append-only list of JSON data, kept compressed, so that a plan of a million changes stays small. */
export class PackedList<Item> {
  length = 0;
  readonly #packed: { start: number; data: Buffer }[] = [];
  #tail: string[] = [];
  #tailCharacters = 0;

  push(item: Item): void {
    const json = JSON.stringify(item);
    this.length++;
    this.#tailCharacters += json.length;
    if (this.#tail.push(json) < BATCH_ITEMS && this.#tailCharacters < BATCH_CHARACTERS) return;
    this.#packed.push({
      start: this.length - this.#tail.length,
      data: deflateRawSync(`[${this.#tail}]`, { level: 1 }),
    });
    this.#tail = [];
    this.#tailCharacters = 0;
  }

  /** The items from `offset` on, in batches of bounded count and size. */
  *batches(offset = 0): Generator<Item[]> {
    const tailStart = this.length - this.#tail.length;
    for (const [index, { start, data }] of this.#packed.entries()) {
      const end = this.#packed[index + 1]?.start ?? tailStart;
      if (end > offset) yield JSON.parse(inflateRawSync(data).toString()).slice(Math.max(0, offset - start));
    }
    const rest = this.#tail.slice(Math.max(0, offset - tailStart));
    if (rest.length > 0) yield JSON.parse(`[${rest}]`);
  }

  page({ offset, limit }: { offset: number; limit: number }): Page<Item> {
    const rows: Item[] = [];
    for (const batch of this.batches(offset)) if (rows.push(...batch.slice(0, limit - rows.length)) === limit) break;
    return { total: this.length, rows };
  }
}

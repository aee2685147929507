import { deflateRaw, inflateRawSync } from 'node:zlib';
import type { Page } from '../../../shared/api/common.ts';

const BATCH_ITEMS = 1000;
const BATCH_CHARACTERS = 4_000_000;

/** Turns items into JSON data and back. Each batch gets new functions, so an item may lean on those before it. */
export interface Packing<Item, Data> {
  packer(): (item: Item) => Data;
  unpacker(): (data: Data) => Item;
}

export const asTheyAre = <Item>(): Packing<Item, Item> => ({
  packer: () => (item) => item,
  unpacker: () => (data) => data,
});

interface Batch {
  start: number;
  bytes: Buffer;
  isDeflated: boolean;
}

/** An append-only list, kept compressed, so that a plan of a million changes stays small. */
export class PackedList<Item, Data = Item> {
  length = 0;
  readonly #packing: Packing<Item, Data>;
  readonly #batches: Batch[] = [];
  #pack: (item: Item) => Data;
  #tail: string[] = [];
  #tailCharacters = 0;

  constructor(packing: Packing<Item, Data>) {
    this.#packing = packing;
    this.#pack = packing.packer();
  }

  push(item: Item): void {
    const json = JSON.stringify(this.#pack(item));
    this.length++;
    this.#tailCharacters += json.length;
    if (this.#tail.push(json) >= BATCH_ITEMS || this.#tailCharacters >= BATCH_CHARACTERS) this.#closeBatch();
  }

  /** The items from `offset` on, in batches of bounded count and size. */
  *batches(offset = 0): Generator<Item[]> {
    const unpack = (json: string, start: number): Item[] =>
      JSON.parse(json)
        .map(this.#packing.unpacker())
        .slice(Math.max(0, offset - start));
    const tailStart = this.length - this.#tail.length;
    for (const [index, { start, bytes, isDeflated }] of this.#batches.entries()) {
      const end = this.#batches[index + 1]?.start ?? tailStart;
      if (end > offset) yield unpack((isDeflated ? inflateRawSync(bytes) : bytes).toString(), start);
    }
    if (this.length > Math.max(offset, tailStart)) yield unpack(`[${this.#tail}]`, tailStart);
  }

  page({ offset, limit }: { offset: number; limit: number }): Page<Item> {
    const rows: Item[] = [];
    for (const batch of this.batches(offset)) if (rows.push(...batch.slice(0, limit - rows.length)) === limit) break;
    return { total: this.length, rows };
  }

  /** The batch is compressed on another thread, and can be read meanwhile. */
  #closeBatch(): void {
    const batch = { start: this.length - this.#tail.length, bytes: Buffer.from(`[${this.#tail}]`), isDeflated: false };
    deflateRaw(batch.bytes, { level: 1 }, (error, bytes) => error || Object.assign(batch, { bytes, isDeflated: true }));
    this.#batches.push(batch);
    this.#pack = this.#packing.packer();
    this.#tail = [];
    this.#tailCharacters = 0;
  }
}

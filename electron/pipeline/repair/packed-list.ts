import type { Page } from '../../../shared/api/common.ts';
import { Spool } from '../../workspace/spool.ts';

const BATCH_ITEMS = 1000;
const BATCH_CHARACTERS = 2_000_000;

/** Turns items into JSON data and back. Each batch gets new functions, so an item may lean on those before it. */
interface Packing<Item, Data> {
  packer(): (item: Item) => Data;
  unpacker(): (data: Data) => Item;
}

type Range = { offset: number; limit: number };

interface Batch {
  start: number;
  read(): string;
}

/** An append-only list, kept as JSON and if need be on disk, so that a plan of any size takes little memory. */
export class PackedList<Item, Data> {
  length = 0;
  readonly #packing: Packing<Item, Data>;
  readonly #batches: Batch[] = [];
  readonly #spool = new Spool();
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
    for (const [index, { start, read }] of this.#batches.entries()) {
      const end = this.#batches[index + 1]?.start ?? tailStart;
      if (end > offset) yield unpack(read(), start);
    }
    if (this.length > Math.max(offset, tailStart)) yield unpack(`[${this.#tail}]`, tailStart);
  }

  page(range: Range): Page<Item> {
    return this.pageOf(range, (item) => item);
  }

  /** Keeps only what `show` makes of each item, so the items of a page need not fit in memory together. */
  pageOf<Shown>({ offset, limit }: Range, show: (item: Item) => Shown): Page<Shown> {
    const rows: Shown[] = [];
    for (const batch of this.batches(offset)) {
      if (rows.push(...batch.slice(0, limit - rows.length).map(show)) === limit) break;
    }
    return { total: this.length, rows };
  }

  #closeBatch(): void {
    const read = this.#spool.add(`[${this.#tail}]`);
    this.#batches.push({ start: this.length - this.#tail.length, read });
    this.#pack = this.#packing.packer();
    this.#tail = [];
    this.#tailCharacters = 0;
  }
}

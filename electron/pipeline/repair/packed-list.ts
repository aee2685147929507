import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '../../../shared/api/common.ts';

const BATCH_ITEMS = 1000;
const BATCH_CHARACTERS = 2_000_000;
/** Beyond this, batches go to a file. */
const MEMORY_BYTES = 16 * 2 ** 20;

/** Turns items into JSON data and back. Each batch gets new functions, so an item may lean on those before it. */
interface Packing<Item, Data> {
  packer(): (item: Item) => Data;
  unpacker(): (data: Data) => Item;
}

type Range = { offset: number; limit: number };

interface Batch {
  start: number;
  read(): Buffer;
}

const closing = new FinalizationRegistry<number>(closeSync);

/** A file that only this process can reach: it has no name, and goes with its owner or the process. */
function openNameless(owner: object): number {
  const path = join(tmpdir(), `keyrow-${randomUUID()}`);
  const file = openSync(path, 'ax+', 0o600);
  unlinkSync(path);
  closing.register(owner, file);
  return file;
}

/** An append-only list, kept as JSON and if need be on disk, so that a plan of any size takes little memory. */
export class PackedList<Item, Data> {
  length = 0;
  readonly #packing: Packing<Item, Data>;
  readonly #batches: Batch[] = [];
  #pack: (item: Item) => Data;
  #tail: string[] = [];
  #tailCharacters = 0;
  #memoryBytes = 0;
  #file: number | undefined;
  #fileBytes = 0;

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
      if (end > offset) yield unpack(read().toString(), start);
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

  #inMemory(bytes: Buffer): Batch['read'] {
    this.#memoryBytes += bytes.length;
    return () => bytes;
  }

  #onDisk(bytes: Buffer): Batch['read'] {
    this.#file ??= openNameless(this);
    const [file, position, { length }] = [this.#file, this.#fileBytes, bytes];
    appendFileSync(file, bytes);
    this.#fileBytes += length;
    return () => {
      const read = Buffer.allocUnsafe(length);
      return read.subarray(0, readSync(file, read, 0, length, position));
    };
  }

  #closeBatch(): void {
    const bytes = Buffer.from(`[${this.#tail}]`);
    const read = this.#memoryBytes < MEMORY_BYTES ? this.#inMemory(bytes) : this.#onDisk(bytes);
    this.#batches.push({ start: this.length - this.#tail.length, read });
    this.#pack = this.#packing.packer();
    this.#tail = [];
    this.#tailCharacters = 0;
  }
}

import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRaw, inflateRawSync } from 'node:zlib';
import type { Page } from '../../../shared/api/common.ts';

const BATCH_ITEMS = 1000;
const BATCH_CHARACTERS = 4_000_000;
/** Beyond this, batches go to a file. */
const MEMORY_BYTES = 32 * 2 ** 20;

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

/** An append-only list, kept compressed and if need be on disk, so that a plan of any size takes little memory. */
export class PackedList<Item, Data = Item> {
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

  page({ offset, limit }: { offset: number; limit: number }): Page<Item> {
    const rows: Item[] = [];
    for (const batch of this.batches(offset)) if (rows.push(...batch.slice(0, limit - rows.length)) === limit) break;
    return { total: this.length, rows };
  }

  /** The batch is compressed on another thread, and can be read meanwhile. */
  #inMemory(whole: Buffer): Batch['read'] {
    let [bytes, isDeflated] = [whole, false];
    this.#memoryBytes += bytes.length;
    deflateRaw(bytes, { level: 1 }, (error, deflated) => {
      if (error) return;
      this.#memoryBytes -= bytes.length - deflated.length;
      [bytes, isDeflated] = [deflated, true];
    });
    return () => (isDeflated ? inflateRawSync(bytes) : bytes);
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

import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Beyond this, texts go to a file. */
const MEMORY_BYTES = 16 * 2 ** 20;

const closing = new FinalizationRegistry<number>(closeSync);

/** A file that only this process can reach: it has no name, and goes with its owner or the process. */
function openNameless(owner: object): number {
  const path = join(tmpdir(), `keyrow-${randomUUID()}`);
  const file = openSync(path, 'ax+', 0o600);
  unlinkSync(path);
  closing.register(owner, file);
  return file;
}

/** Holds any amount of text in little memory. */
export class Spool {
  #memoryBytes = 0;
  #file: number | undefined;
  #fileBytes = 0;

  /** Gives the way to read it back, which works for as long as the spool is kept. */
  add(text: string): () => string {
    const bytes = Buffer.from(text);
    return this.#memoryBytes < MEMORY_BYTES ? this.#inMemory(bytes) : this.#onDisk(bytes);
  }

  #inMemory(bytes: Buffer): () => string {
    this.#memoryBytes += bytes.length;
    return () => bytes.toString();
  }

  #onDisk(bytes: Buffer): () => string {
    this.#file ??= openNameless(this);
    const [file, position, { length }] = [this.#file, this.#fileBytes, bytes];
    appendFileSync(file, bytes);
    this.#fileBytes += length;
    return () => {
      const read = Buffer.allocUnsafe(length);
      return read.toString('utf8', 0, readSync(file, read, 0, length, position));
    };
  }
}

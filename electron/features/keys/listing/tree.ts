import type { Sliced } from '../slices.ts';
import { plainLength } from './names.ts';
import { gallop, placeOf } from './sorted-names.ts';

export type TreeRow = { depth: number; parentLength: number } & (
  | { name: string }
  | { prefix: string; count: number; open: boolean }
);

/** Where the names under a folder lie in a sorted snapshot. A key that is spelled as the prefix is not under it. */
export const endOfFolder = (names: readonly string[], start: number, prefix: string): number =>
  gallop(names, start, (name) => name.startsWith(prefix));

/**
 * The length of the prefix of the next folder that holds `name`, or 0 if it lies directly under `parentLength`.
 * Separators at the start belong to the folder's name and one at the end to the key's, so no level is nameless.
 */
function folderLength(name: string, parentLength: number, separator: string): number {
  let start = parentLength;
  while (name.startsWith(separator, start)) start += separator.length;
  const at = name.indexOf(separator, start);
  return at >= 0 && at + separator.length < plainLength(name) ? at + separator.length : 0;
}

type IsOpen = (prefix: string) => boolean;

/** Rows are packed as: index of the first name, names under the folder (0 for a key), depth, the parent's length. */
const WIDTH = 4;

/** The visible rows of a tree over one snapshot, folders first. Without a separator it is the plain list. */
export class Tree {
  readonly names: readonly string[];
  readonly #separator: string | null;
  readonly #isOpen: IsOpen;
  #rows = new Uint32Array(1024 * WIDTH);
  #length = 0;

  private constructor(names: readonly string[], separator: string | null, isOpen: IsOpen) {
    this.names = names;
    this.#separator = separator;
    this.#isOpen = isOpen;
  }

  static *of(names: readonly string[], separator: string | null, isOpen: IsOpen): Sliced<Tree> {
    const tree = new Tree(names, separator, isOpen);
    if (separator !== null) yield* tree.#addLevel(0, names.length, 0, 0, separator);
    return tree;
  }

  get length(): number {
    return this.#separator === null ? this.names.length : this.#length;
  }

  rows(offset: number, limit: number): TreeRow[] {
    const count = Math.max(0, Math.min(limit, this.length - offset));
    return Array.from({ length: count }, (_, at) => this.#row(offset + at));
  }

  /** The row of a key; -1 if it is absent or in a closed folder. */
  indexOf(name: string): number {
    const at = placeOf(this.names, name);
    if (this.names[at] !== name) return -1;
    if (this.#separator === null) return at;
    for (let row = 0; row < this.#length; row++) {
      if (this.#rows[row * WIDTH] === at && this.#rows[row * WIDTH + 1] === 0) return row;
    }
    return -1;
  }

  #row(index: number): TreeRow {
    if (this.#separator === null) return { name: this.names[index] as string, depth: 0, parentLength: 0 };
    const [first = 0, count = 0, depth = 0, parentLength = 0] = this.#rows.subarray(index * WIDTH, (index + 1) * WIDTH);
    const name = this.names[first] as string;
    if (count === 0) return { name, depth, parentLength };
    const prefix = name.slice(0, folderLength(name, parentLength, this.#separator));
    return { prefix, count, open: this.#isOpen(prefix), depth, parentLength };
  }

  *#addLevel(start: number, end: number, depth: number, parentLength: number, separator: string): Sliced<void> {
    const keyRuns: [start: number, end: number][] = [];
    let runStart = start;
    for (let at = start, steps = 1; at < end; steps++) {
      if (steps % 2048 === 0) yield;
      const name = this.names[at] as string;
      const length = folderLength(name, parentLength, separator);
      if (length === 0) {
        at++;
        continue;
      }
      const prefix = name.slice(0, length);
      const folderEnd = endOfFolder(this.names, at, prefix);
      if (runStart < at) keyRuns.push([runStart, at]);
      this.#push(at, folderEnd - at, depth, parentLength);
      if (this.#isOpen(prefix)) yield* this.#addLevel(at, folderEnd, depth + 1, length, separator);
      at = folderEnd;
      runStart = at;
    }
    keyRuns.push([runStart, end]);
    for (const [from, to] of keyRuns) {
      for (let at = from; at < to; at++) {
        this.#push(at, 0, depth, parentLength);
        if (this.#length % 32_768 === 0) yield;
      }
    }
  }

  #push(first: number, count: number, depth: number, parentLength: number): void {
    const at = this.#length++ * WIDTH;
    if (at === this.#rows.length) {
      const larger = new Uint32Array(at * 2);
      larger.set(this.#rows);
      this.#rows = larger;
    }
    this.#rows[at] = first;
    this.#rows[at + 1] = count;
    this.#rows[at + 2] = depth;
    this.#rows[at + 3] = parentLength;
  }
}

import type { Bytes } from '../../../shared/bytes.ts';

/** Tells which of many prefixes a key begins with, without trying each. */
export class PrefixIndex {
  readonly #longest: RegExp;
  /** Each prefix with those that it begins with. */
  readonly #within: Map<string, Bytes[]>;

  constructor(prefixes: Bytes[]) {
    const sorted = [...new Set(prefixes)].sort((a, b) => b.length - a.length);
    this.#longest = new RegExp(`^(?:${sorted.map((prefix) => prefix.replace(/\W/g, '\\$&')).join('|')})`);
    this.#within = new Map(sorted.map((prefix) => [prefix, sorted.filter((other) => prefix.startsWith(other))]));
  }

  /** Longest first. */
  of(key: Bytes): readonly Bytes[] {
    return this.#within.get(this.#longest.exec(key)?.[0] ?? '') ?? [];
  }
}

import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';

/** Three 32-bit words of fingerprint. The last one's low bits hold the slot's state. */
const WORDS_PER_SLOT = 3;
const USED = 1;
const REMOVED = 2;
/** In place of a state: only look. */
const UNCHANGED = 0;
const MOST_FULL = 0.7;
/** Estimates can be far too high. */
const MOST_EXPECTED = 1_000_000;

const ONE_PRINT = new Int32Array(WORDS_PER_SLOT);

function fingerprint(ref: RecordRef, into = ONE_PRINT, offset = 0): Int32Array {
  const text = refId(ref);
  let a = 0x243f6a88;
  let b = 0x13198a2e;
  let c = 0x03707344;
  for (let at = 0; at < text.length; at++) {
    const byte = text.charCodeAt(at);
    a = Math.imul(a ^ byte, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b ^ byte, 0x85ebca6b);
    b ^= b >>> 13;
    c = Math.imul(c ^ byte, 0xc2b2ae35);
    c ^= c >>> 16;
  }
  into[offset] = a;
  into[offset + 1] = b;
  into[offset + 2] = c & ~3;
  return into;
}

function fingerprints<Item>(items: readonly Item[], refOf: (item: Item) => RecordRef): Int32Array {
  const prints = new Int32Array(items.length * WORDS_PER_SLOT);
  for (let at = 0; at < items.length; at++) fingerprint(refOf(items[at] as Item), prints, at * WORDS_PER_SLOT);
  return prints;
}

/** Refs that wait for their turn. As objects they would take three times the memory, and be copied by every collection. */
export interface PackedRefs {
  prints: Int32Array;
  json: string;
}

export const packRefs = (refs: RecordRef[]): PackedRefs => ({
  prints: fingerprints(refs, (ref) => ref),
  json: JSON.stringify(refs.map((ref) => (ref.member === undefined ? ref.key : ref))),
});

/**
 * A set of refs, kept as 94-bit fingerprints in an open-addressed table: about 25 MB a million, whatever the length of the
 * keys, and wide enough that two keys are never taken for one in practice.
 */
export class RefSet {
  #slots: Int32Array;
  #used = 0;

  /** With room for about `expected` refs. It grows as needed. */
  constructor(expected = 0) {
    const slots = Math.max(1024, Math.min(expected, MOST_EXPECTED) / MOST_FULL);
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(slots)) * WORDS_PER_SLOT);
  }

  /** Counts removed refs too, until the table next grows. */
  get size(): number {
    return this.#used;
  }

  /** Whether `ref` is new. */
  add(ref: RecordRef): boolean {
    return !this.#mark(fingerprint(ref), 0, USED);
  }

  /** Adds the ref of each item, and keeps the items whose refs are new. */
  keepNew<Item>(items: readonly Item[], refOf: (item: Item) => RecordRef): Item[] {
    const prints = fingerprints(items, refOf);
    this.#prefetch(prints);
    return items.filter((_, at) => !this.#mark(prints, at * WORDS_PER_SLOT, USED));
  }

  /** The same for packed refs. They are unpacked only if one is new. */
  unpackNew({ prints, json }: PackedRefs): RecordRef[] {
    const places: number[] = [];
    this.#prefetch(prints);
    for (let at = 0; at < prints.length; at += WORDS_PER_SLOT) {
      if (!this.#mark(prints, at, USED)) places.push(at / WORDS_PER_SLOT);
    }
    const all: (Bytes | RecordRef)[] = places.length > 0 ? JSON.parse(json) : [];
    return places.map((at) => itemAt(all, at)).map((ref) => (typeof ref === 'string' ? { key: ref } : ref));
  }

  /** Whether `ref` was there. */
  delete(ref: RecordRef): boolean {
    return this.#mark(fingerprint(ref), 0, USED | REMOVED);
  }

  has(ref: RecordRef): boolean {
    return this.#mark(fingerprint(ref), 0, UNCHANGED);
  }

  /** Reads that depend on nothing wait for memory together, where each lookup would wait by itself. */
  #prefetch(prints: Int32Array): void {
    const slots = this.#slots;
    const mask = slots.length / WORDS_PER_SLOT - 1;
    let sum = 0;
    for (let at = 0; at < prints.length; at += WORDS_PER_SLOT)
      sum |= slots[((prints[at] ?? 0) & mask) * WORDS_PER_SLOT + 2] ?? 0;
    // A read whose result goes nowhere is optimised away.
    ONE_PRINT[0] = sum;
  }

  #mark(prints: Int32Array, at: number, state: number): boolean {
    const before = this.#put(prints[at] ?? 0, prints[at + 1] ?? 0, (prints[at + 2] ?? 0) | state);
    if (this.#used * WORDS_PER_SLOT > this.#slots.length * MOST_FULL) this.#rebuild();
    return before === USED;
  }

  /** Returns the state that the slot had. */
  #put(a: number, b: number, c: number): number {
    const slots = this.#slots;
    const mask = slots.length / WORDS_PER_SLOT - 1;
    for (let slot = a & mask; ; slot = (slot + 1) & mask) {
      const at = slot * WORDS_PER_SLOT;
      const last = slots[at + 2] ?? 0;
      if (last !== 0 && (slots[at] !== a || slots[at + 1] !== b || last >> 2 !== c >> 2)) continue;
      if ((c & 3) === UNCHANGED) return last & 3;
      if (last === 0) this.#used++;
      slots[at] = a;
      slots[at + 1] = b;
      slots[at + 2] = c;
      return last & 3;
    }
  }

  #rebuild(): void {
    const old = this.#slots;
    const isPresent = (at: number) => ((old[at + 2] ?? 0) & 3) === USED;
    let present = 0;
    for (let at = 0; at < old.length; at += WORDS_PER_SLOT) if (isPresent(at)) present++;
    this.#slots = new Int32Array(present * 2 > this.#used ? old.length * 2 : old.length);
    this.#used = 0;
    for (let at = 0; at < old.length; at += WORDS_PER_SLOT)
      if (isPresent(at)) this.#put(old[at] ?? 0, old[at + 1] ?? 0, old[at + 2] ?? 0);
  }
}

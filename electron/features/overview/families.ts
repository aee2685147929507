import type { AdviceExample } from '../../../shared/api/overview.ts';
import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { shapeOf } from '../../../shared/key-shape.ts';
import type { KeyFacts } from './key-facts.ts';

const TRACKED = 5000;
const VALUES = 20;
const EXAMPLES = 5;
/** A habit is what nine in ten keys of a family do, where there are enough of them to tell. */
const HABIT = { share: 0.9, keys: 20 };
const MISSING_ID = /\b(undefined|null|nil|None|NaN)\b|\[object Object\]/g;

export type Example = Omit<AdviceExample, 'label'>;

export interface KeyCount {
  count: number;
  examples: Example[];
}

export const noCases = (): KeyCount => ({ count: 0, examples: [] });

export function addCases(cases: KeyCount, count: number, examples: Example[]): KeyCount {
  cases.count += count;
  cases.examples.push(...examples.slice(0, EXAMPLES - cases.examples.length));
  return cases;
}

type Trait = 'shape' | 'type' | 'ttl';
/** The keys of one family, by the value that they have for one trait. */
type KeyCounts = Map<string, KeyCount>;

/** The same for keys that were surely meant to be alike: `user:1`, `User_2`, `users::3`, `user:undefined`. */
const familyOf = (shape: string): string =>
  shape
    .replace(MISSING_ID, '*')
    .toLowerCase()
    .replace(/s\b|s(?=_)|[^a-z*\x80-\xff]/g, '');

/** Learns the habits of each family of keys, to find the few that break them. */
export class Families {
  readonly #tallies: Record<Trait, Map<string, KeyCounts>> = { shape: new Map(), type: new Map(), ttl: new Map() };

  /** `judgeTtl` is false for a key whose TTL has been judged by other means. */
  add({ key, name, type, expires }: KeyFacts, judgeTtl: boolean): void {
    const shape = shapeOf(name);
    this.#note('shape', familyOf(shape), shape, key);
    if (type) this.#note('type', shape, type, key);
    if (judgeTtl && expires !== undefined) this.#note('ttl', shape, expires ? 'expires' : 'stays', key);
  }

  /** Keys that are spelled otherwise than their family, or are of another type. */
  oddOnes(): KeyCount {
    const all = noCases();
    for (const { usual, cases } of this.#exceptions('shape')) {
      const examples = cases.examples.map(({ key }) => ({ key, usual: showBytes(usual as Bytes) }));
      addCases(all, cases.count, examples);
    }
    for (const { usual, value, cases } of this.#exceptions('type')) {
      const examples = cases.examples.map(({ key }) => ({ key, usual, type: value }));
      addCases(all, cases.count, examples);
    }
    return all;
  }

  /** Keys without a TTL among keys that have one. */
  stayers(): KeyCount {
    const stayers = [...this.#exceptions('ttl')].filter(({ value }) => value === 'stays');
    return stayers.reduce((all, { cases }) => addCases(all, cases.count, cases.examples), noCases());
  }

  #note(trait: Trait, family: string, value: string, key: Bytes): void {
    const tallies = this.#tallies[trait];
    if (!tallies.has(family) && tallies.size < TRACKED) tallies.set(family, new Map());
    const tally = tallies.get(family);
    if (tally && (tally.has(value) || tally.size < VALUES))
      tally.set(value, addCases(tally.get(value) ?? noCases(), 1, [{ key }]));
  }

  *#exceptions(trait: Trait): Generator<{ usual: string; value: string; cases: KeyCount }> {
    for (const tally of this.#tallies[trait].values()) {
      if (tally.size < 2) continue;
      const [habit, ...others] = [...tally].sort(([, one], [, other]) => other.count - one.count);
      const exceptions = others.reduce((sum, [, { count }]) => sum + count, 0);
      const usual = habit?.[1].count ?? 0;
      if (!habit || usual < HABIT.keys || usual < HABIT.share * (usual + exceptions)) continue;
      for (const [value, cases] of others) yield { usual: habit[0], value, cases };
    }
  }
}

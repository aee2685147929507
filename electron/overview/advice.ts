import { ADVICE_KINDS, type Advice, type AdviceExample, type AdviceKind } from '../../shared/api/overview.ts';
import type { Bytes } from '../../shared/bytes.ts';
import { isNamedCache, isNamedLock } from '../../shared/key-shape.ts';
import { addCases, type Cases, Families, noCases } from './families.ts';
import type { KeyFacts } from './key-facts.ts';

const LONG_KEY = 256;
const OVERSIZED = 1024 * 1024;

/** Short, and with no word to go by: `u1000flw`, `c:7`, `42`. */
function isCryptic(key: string): boolean {
  if (key.length > 16 || /[^ -~]/.test(key)) return false;
  const runsTogether = /^[a-z\d]+$/i.test(key) && /\d[a-z]/i.test(key);
  return !(runsTogether ? /[a-z]{4}/i : /[a-z]{3}/i).test(key);
}

/** Judges keys one at a time, in bounded memory. Keyrow's own are left alone. */
export class Adviser {
  readonly #isCached: (key: Bytes) => boolean;
  readonly #families = new Families();
  readonly #cases = new Map<AdviceKind, Cases>();

  /** `isCached` tells the keys that a mapping declares to be a cache. */
  constructor(isCached: (key: Bytes) => boolean) {
    this.#isCached = isCached;
  }

  add(facts: KeyFacts): void {
    const { key, bytes = 0, expires } = facts;
    if (key.startsWith('keyrow:')) return;
    const shouldExpire = isNamedLock(key) ? 'lock' : (isNamedCache(key) || this.#isCached(key)) && 'cache';
    if (shouldExpire && expires === false) this.#note(`${shouldExpire}WithoutTtl`, { key });
    if (bytes > OVERSIZED) this.#note('oversized', { key, bytes });
    if (isCryptic(key)) this.#note('crypticKey', { key });
    if (key.length > LONG_KEY) this.#note('longKey', { key, bytes: key.length });
    else this.#families.add(facts, !shouldExpire);
  }

  /** The most pressing kind first. */
  list(): Advice[] {
    const fromHabits: Partial<Record<AdviceKind, Cases>> = {
      oddOneOut: this.#families.oddOnes(),
      cacheWithoutTtl: this.#families.stayers(),
    };
    return ADVICE_KINDS.flatMap((kind) => {
      const all = noCases();
      for (const cases of [this.#cases.get(kind), fromHabits[kind]])
        if (cases) addCases(all, cases.count, cases.examples);
      return all.count > 0 ? [{ kind, ...all }] : [];
    });
  }

  #note(kind: AdviceKind, example: AdviceExample): void {
    this.#cases.set(kind, addCases(this.#cases.get(kind) ?? noCases(), 1, [example]));
  }
}

import { ADVICE_KINDS, type Advice, type AdviceKind } from '../../../shared/api/overview.ts';
import { isNamedCache, isNamedLock } from '../../../shared/key-shape.ts';
import { showName } from '../../model/mapping/name-encoding.ts';
import { addCases, type Example, Families, type KeyCount, noCases } from './families.ts';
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
  readonly #families = new Families();
  readonly #cases = new Map<AdviceKind, KeyCount>();

  /** `isCached`: a mapping declares this key to be a cache. */
  add(facts: KeyFacts, isCached: boolean): void {
    const { key, name, bytes = 0, expires } = facts;
    if (name.startsWith('keyrow:')) return;
    const shouldExpire = isNamedLock(name) ? 'lock' : (isNamedCache(name) || isCached) && 'cache';
    if (shouldExpire && expires === false) this.#note(`${shouldExpire}WithoutTtl`, { key });
    if (bytes > OVERSIZED) this.#note('oversized', { key, bytes });
    if (isCryptic(name)) this.#note('crypticKey', { key });
    if (key.length > LONG_KEY) this.#note('longKey', { key, bytes: key.length });
    else this.#families.add(facts, !shouldExpire);
  }

  /** The most pressing kind first. */
  list(): Advice[] {
    const fromHabits: Partial<Record<AdviceKind, KeyCount>> = {
      oddOneOut: this.#families.oddOnes(),
      cacheWithoutTtl: this.#families.stayers(),
    };
    return ADVICE_KINDS.flatMap((kind) => {
      const all = noCases();
      for (const cases of [this.#cases.get(kind), fromHabits[kind]])
        if (cases) addCases(all, cases.count, cases.examples);
      const examples = all.examples.map((example) => ({ ...example, label: showName(example.key) }));
      return all.count > 0 ? [{ kind, count: all.count, examples }] : [];
    });
  }

  #note(kind: AdviceKind, example: Example): void {
    this.#cases.set(kind, addCases(this.#cases.get(kind) ?? noCases(), 1, [example]));
  }
}

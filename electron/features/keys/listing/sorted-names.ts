import { inTurn } from '../../../../shared/in-turn.ts';
import { compareNames } from '../../../../shared/keys/order.ts';
import { inSlices, type Sliced } from '../slices.ts';

const RUN = 2048;

/** The first index from `start` at which `isBefore` stops holding. It costs the logarithm of the distance. */
export function gallop(names: readonly string[], start: number, isBefore: (name: string) => boolean): number {
  let low = start;
  let high = start;
  for (let step = 1; high < names.length && isBefore(names[high] as string); step *= 2) {
    low = high + 1;
    high += step;
  }
  high = Math.min(high, names.length);
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(names[middle] as string)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const placeOf = (names: readonly string[], name: string, start = 0): number =>
  gallop(names, start, (other) => compareNames(other, name) < 0);

/** `base` with `others` added or taken out. Both are sorted and free of repeats, and so is the result. */
function* combine(base: readonly string[], others: readonly string[], adding: boolean): Sliced<string[]> {
  const result = new Array<string>(base.length + (adding ? others.length : 0));
  let length = 0;
  let from = 0;
  for (let at = 0; at <= others.length; at++) {
    const other = others[at];
    const until = other === undefined ? base.length : placeOf(base, other, from);
    while (from < until) {
      result[length++] = base[from++] as string;
      if (from % 65_536 === 0) yield;
    }
    if (other === undefined) break;
    if (base[from] === other) from++;
    if (adding) result[length++] = other;
    if (at % 512 === 0) yield;
  }
  result.length = length;
  return result;
}

function* sorted(names: readonly string[], start = 0, end = names.length): Sliced<string[]> {
  if (end - start <= RUN) {
    yield;
    return [...new Set(names.slice(start, end))].sort(compareNames);
  }
  const middle = (start + end) >>> 1;
  return yield* combine(yield* sorted(names, start, middle), yield* sorted(names, middle, end), true);
}

/** Changes by name are merged unasked once there are this many, so that a listing that nobody looks at stays small. */
const MOST_WAITING = 100_000;

/**
 * A set of millions of names, read as sorted snapshots that never change. Changes wait until the next snapshot is
 * asked for, which merges them in without holding the thread.
 */
export class SortedNames {
  #names: readonly string[] = [];
  #added: string[] = [];
  #changes = new Map<string, boolean>();
  #beingAdded = 0;
  readonly #inTurn = inTurn();

  /** Exact after `snapshot`. Until then a name that was added twice counts twice, and `set` does not count. */
  get size(): number {
    return this.#names.length + this.#beingAdded + this.#added.length;
  }

  /** The quick way in, for a scan's names. */
  add(name: string): void {
    this.#added.push(name);
  }

  /** The latest call for a name holds, and overrules an `add` that waits with it. */
  set(name: string, present: boolean): void {
    const isNew = !this.#changes.has(name);
    this.#changes.set(name, present);
    if (isNew && this.#changes.size === MOST_WAITING) void this.snapshot();
  }

  snapshot(): Promise<readonly string[]> {
    return this.#inTurn(() => inSlices(this.#merge()));
  }

  *#merge(): Sliced<readonly string[]> {
    const added = this.#added;
    const changes = this.#changes;
    this.#added = [];
    this.#changes = new Map();
    this.#beingAdded = added.length;
    let names = added.length > 0 ? yield* combine(this.#names, yield* sorted(added), true) : this.#names;

    const come: string[] = [];
    const gone: string[] = [];
    let seen = 0;
    for (const [name, present] of changes) {
      if (present !== (names[placeOf(names, name)] === name)) (present ? come : gone).push(name);
      if (++seen % 256 === 0) yield;
    }
    if (come.length > 0) names = yield* combine(names, yield* sorted(come), true);
    if (gone.length > 0) names = yield* combine(names, yield* sorted(gone), false);
    this.#names = names;
    this.#beingAdded = 0;
    return names;
  }
}

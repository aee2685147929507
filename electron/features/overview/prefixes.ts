import type { PrefixUsage } from '../../../shared/api/overview.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { KeyFacts } from './key-facts.ts';

const TRACKED = 5000;
const LISTED = 50;

const none = (prefix?: Bytes): PrefixUsage => ({ prefix, keys: 0, bytes: 0, withoutTtl: 0 });

function addTo(sum: PrefixUsage, { keys, bytes, withoutTtl }: PrefixUsage): PrefixUsage {
  sum.keys += keys;
  sum.bytes += bytes;
  sum.withoutTtl += withoutTtl;
  return sum;
}

/** Sums keys by what comes before their first separator. Every key is in exactly one line. */
export class PrefixTotals {
  readonly #totals = new Map<Bytes, PrefixUsage>();
  readonly #untracked = none();

  add({ name, bytes = 0, expires }: KeyFacts): void {
    const prefix = (/^.+?:+/s.exec(name) ?? /^.+?[/|#._-]/s.exec(name) ?? [''])[0] as Bytes;
    if (!this.#totals.has(prefix) && this.#totals.size < TRACKED) this.#totals.set(prefix, none(prefix));
    addTo(this.#totals.get(prefix) ?? this.#untracked, { keys: 1, bytes, withoutTtl: expires === false ? 1 : 0 });
  }

  list(): PrefixUsage[] {
    const all = [...this.#totals.values()].sort((one, other) => other.bytes - one.bytes || other.keys - one.keys);
    const rest = all.slice(LISTED).reduce(addTo, { ...this.#untracked });
    return [...all.slice(0, LISTED).map((usage) => ({ ...usage })), ...(rest.keys > 0 ? [rest] : [])];
  }
}

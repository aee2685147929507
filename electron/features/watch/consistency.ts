import { setTimeout as sleep } from 'node:timers/promises';
import { itemAt } from '../../../shared/batches.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { type Consistency, HORIZONS_MS, type Tally } from '../../../shared/watch.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { compareRecords } from '../../pipeline/compare/compare-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { hasDrifted } from './diagnoser.ts';
import type { RowStep } from './recent-events.ts';

const SAMPLE_EVERY_MS = 50;
const PERIOD_MS = 5000;
const KEPT_PERIODS = 120;
/** A probe that ends later than this share of its horizon after it would flatter the cache. */
const LATENESS = 0.5;

const noTally = (): Tally => HORIZONS_MS.map(() => ({ probed: 0, reflected: 0 }));

/** Measures how soon Redis stops contradicting a row change, by reading a sample of them back at each horizon. */
export class Sampler {
  readonly #total = noTally();
  readonly #periods = new Map<number, Tally>();
  /** The change that each record is being probed for. A later one takes its place, or ends the probing. */
  readonly #probing = new Map<string, RowStep>();
  readonly #onProbe: () => void;
  #sampledAt = 0;

  constructor(onProbe: () => void) {
    this.#onProbe = onProbe;
  }

  get consistency(): Consistency {
    const periods = [...this.#periods].sort(([a], [b]) => a - b).map(([at, tally]) => ({ at, tally }));
    return structuredClone({ total: this.#total, periods });
  }

  offer(bound: BoundMapping, ref: RecordRef, change: RowStep, signal: AbortSignal): void {
    const id = refId(ref);
    this.#probing.delete(id);
    if (change.at - this.#sampledAt < SAMPLE_EVERY_MS) return;
    this.#sampledAt = change.at;
    this.#probing.set(id, change);
    // A probe that fails is a sample less. The looks meet the same failure, and report it.
    void Promise.allSettled([this.#probe(bound, ref, change, signal)]).then(() => {
      if (this.#probing.get(id) === change) this.#probing.delete(id);
    });
  }

  async #probe(bound: BoundMapping, ref: RecordRef, change: RowStep, signal: AbortSignal): Promise<void> {
    const stands = () => !signal.aborted && this.#probing.get(refId(ref)) === change;
    for (const [index, horizon] of HORIZONS_MS.entries()) {
      await sleep(Math.max(0, change.at + horizon - preciseNow()), undefined, { ref: false });
      if (!stands()) return;
      const comparison = itemAt(await compareRecords(bound, [ref]), 0);
      if (!stands() || preciseNow() - change.earliest > horizon * (1 + LATENESS)) continue;
      const elsewhere =
        bound.mapping.isSingleRow &&
        comparison.status === 'different' &&
        !comparison.differences.some(({ column }) => change.changes.some((changed) => changed.column === column.name));
      const reflected = elsewhere || !hasDrifted(bound.mapping, comparison);
      for (const tally of [this.#total, this.#periodOf(change.at)]) {
        itemAt(tally, index).probed++;
        if (reflected) itemAt(tally, index).reflected++;
      }
      this.#onProbe();
    }
  }

  #periodOf(at: number): Tally {
    const start = at - (at % PERIOD_MS);
    const tally = this.#periods.get(start) ?? noTally();
    this.#periods.set(start, tally);
    if (this.#periods.size > KEPT_PERIODS) this.#periods.delete(Math.min(...this.#periods.keys()));
    return tally;
  }
}

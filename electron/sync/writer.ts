import { inBatches, itemAt } from '../../shared/batches.ts';
import type { Journal } from '../history/journal.ts';
import type { Backlog, Dirty } from './backlog.ts';
import { mergeCauses } from './causes.ts';
import type { Result } from './destination.ts';
import type { Footing } from './footing.ts';
import type { Inlet } from './inlet.ts';
import type { Meter } from './meter.ts';
import { BATCH_SIZE } from './pass.ts';
import { labelOf } from './results.ts';

/** Rows are saved in a few transactions at once, so that MySQL works while Keyrow does. */
const LANES = 4;
const LANE_SIZE = 500;

/** A record that cannot be had for this long is parked, so that the checkpoint can pass it. */
const PATIENCE_MS = 30_000;
const STUCK = 'Its row stays locked, or the record changes under every write.';

/** Writes batches, and sees that each record ends up written, parked or back in the backlog. */
export class Writer {
  /** Set during a released pass. */
  journal: Journal | undefined;
  /** When the oldest record now being written changed; infinite between batches. */
  oldestAt = Number.POSITIVE_INFINITY;
  readonly #footing: Footing;
  readonly #backlog: Backlog;
  readonly #inlet: Inlet;
  readonly #meter: Meter;

  constructor(footing: Footing, backlog: Backlog, inlet: Inlet, meter: Meter) {
    this.#footing = footing;
    this.#backlog = backlog;
    this.#inlet = inlet;
    this.#meter = meter;
  }

  /** How many records to give `write` at a time. */
  get appetite(): number {
    return this.#footing.settings.truth === 'redis' ? LANES * LANE_SIZE : BATCH_SIZE;
  }

  /** No record may come twice. It rejects only when none of them is being written any more. */
  async write(batch: Dirty[]): Promise<void> {
    if (batch.length === 0) return;
    const { parking, settings } = this.#footing;
    for (const dirty of batch) {
      this.oldestAt = Math.min(this.oldestAt, dirty.at);
      const parked = parking.causesOf(dirty.ref);
      if (parked) dirty.causes = dirty.retry ? parked : mergeCauses(parked, dirty.causes);
    }
    // Writes to Redis hold share locks, which work on other lanes would prolong; and a journal is one file.
    const lanes = settings.truth === 'redis' && !this.journal ? inBatches(batch, LANE_SIZE) : [batch];
    const outcomes = await Promise.allSettled(lanes.map((lane) => this.#converge(lane)));
    this.oldestAt = Number.POSITIVE_INFINITY;
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  retryParked(): void {
    for (const { ref } of this.#footing.parking.due()) this.#backlog.addRetry(ref);
  }

  async #converge(batch: Dirty[]): Promise<void> {
    const footing = this.#footing;
    try {
      const results = await footing.destination.converge(batch, {
        beforeWrite: async () => void (await Promise.all([footing.confirmRedis(), this.#inlet.drain?.()])),
        laterCauses: (ref) => this.#backlog.causesOf(ref),
        journal: this.journal,
      });
      for (const [index, dirty] of batch.entries()) this.#file(dirty, itemAt(results, index));
    } catch (error) {
      for (const dirty of batch) this.#backlog.putBack(dirty);
      throw error;
    }
  }

  #file(dirty: Dirty, { action, again, failure }: Result): void {
    const { parking, bound } = this.#footing;
    if (action) this.#meter.count(action, dirty.at);
    const isStuck = again && Date.now() - (dirty.delayed?.since ?? Date.now()) > PATIENCE_MS;
    const reason = isStuck ? STUCK : failure;
    if (reason !== undefined) {
      parking.parkRecord(dirty.ref, dirty.causes, labelOf(bound, dirty.ref), reason);
    } else if (!again) {
      parking.unpark(dirty.ref);
    } else if (!dirty.retry) {
      this.#backlog.putBack(dirty);
    }
  }
}

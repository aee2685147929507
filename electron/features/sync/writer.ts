import { inBatches, itemAt } from '../../../shared/batches.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Journal } from '../../pipeline/history/journal.ts';
import { isFault } from '../../stores/sql/failures.ts';
import type { Backlog, DirtyRecord } from './backlog.ts';
import { mergeCauses } from './causes.ts';
import type { Result } from './destination.ts';
import type { FeedReceiver } from './feed-receiver.ts';
import { Interruption } from './interruption.ts';
import type { Meter } from './meter.ts';
import { labelOf } from './results.ts';
import type { RunParts } from './run-parts.ts';

/** A batch is written in a few chunks at once, so that the servers work while Keyrow does. */
const CONCURRENCY = 4;
const CHUNK_SIZE = 250;

/** A record that cannot be had for this long is parked, so that the checkpoint can pass it. */
const PARK_AFTER_MS = 30_000;
const STUCK = msg('sync.rowStaysLocked');

/** Writes batches, and sees that each record ends up written, parked or back in the backlog. */
export class Writer {
  /** Set during a released pass. */
  journal: Journal | undefined;
  /** When the oldest record now being written changed; infinite between batches. */
  oldestAt = Number.POSITIVE_INFINITY;
  readonly #parts: RunParts;
  readonly #backlog: Backlog;
  readonly #receiver: FeedReceiver;
  readonly #meter: Meter;
  /** Whether reads can see the changes behind the batch that is being written. If not, it is read again later. */
  #commitsShown = Promise.resolve(true);

  constructor(parts: RunParts, backlog: Backlog, receiver: FeedReceiver, meter: Meter) {
    this.#parts = parts;
    this.#backlog = backlog;
    this.#receiver = receiver;
    this.#meter = meter;
  }

  /** How many records to give `write` now. It follows their size, so that a batch takes some megabytes at most. */
  get capacity(): number {
    return Math.min(CONCURRENCY * CHUNK_SIZE, this.#parts.bound.batchSize.fitting);
  }

  /** No record may come twice. It rejects only when none of them is being written any more. */
  async write(batch: DirtyRecord[]): Promise<void> {
    if (batch.length === 0) return;
    const { parking, feed, bound } = this.#parts;
    for (const dirty of batch) {
      this.oldestAt = Math.min(this.oldestAt, dirty.at);
      const parked = parking.causesOf(dirty.ref);
      if (parked) dirty.causes = dirty.retry ? parked : mergeCauses(parked, dirty.causes);
    }
    // A journal is one file, which takes one batch at a time.
    const chunks = this.journal ? [batch] : inBatches(batch, CHUNK_SIZE);
    this.#commitsShown = feed.followsLog === true ? bound.table.sql.changeLog.awaitCommits() : Promise.resolve(true);
    const outcomes = await Promise.allSettled(chunks.map((chunk) => this.#converge(chunk)));
    this.oldestAt = Number.POSITIVE_INFINITY;
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  retryParked(): void {
    for (const { ref } of this.#parts.parking.due()) this.#backlog.addRetry(ref);
  }

  async #converge(batch: DirtyRecord[]): Promise<void> {
    const parts = this.#parts;
    try {
      const isShown = await this.#commitsShown;
      const results = await parts.destination.converge(batch, {
        beforeWrite: async () =>
          void (await Promise.all([parts.checkpointer.confirmRedis(), this.#receiver.drain?.()])),
        beforeCommit: () => parts.lease.confirm(),
        laterCauses: (ref) => this.#backlog.causesOf(ref),
        isLive: () => this.#receiver.isLive,
        hearsEveryChange: async () => parts.feed.followsLog !== undefined && (await parts.lease.isExclusive()),
        journal: this.journal,
      });
      for (const [index, dirty] of batch.entries()) {
        const result = itemAt(results, index);
        this.#file(dirty, isShown ? result : { ...result, again: true });
      }
    } catch (error) {
      if (await this.#mayBeOneRecord(batch, error)) return this.#isolate(batch, error);
      for (const dirty of batch) this.#backlog.putBack(dirty);
      throw error;
    }
  }

  /**
   * A record can sink its whole batch, as one too large for a packet does by ending the connection. That is suspected
   * when a batch fails a second time, for no reason that the servers give, although both of them answer.
   */
  async #mayBeOneRecord(batch: DirtyRecord[], error: unknown): Promise<boolean> {
    if (!(await this.#commitsShown.catch(() => false))) return false;
    if (error instanceof Interruption || !batch.some(({ delayed, retry }) => delayed || retry)) return false;
    if (error instanceof KeyrowError && error.code !== 'connection' && !isFault(error, 'tooLarge')) return false;
    const { table } = this.#parts.bound;
    const answers = await Promise.allSettled([this.#parts.checkpointer.confirmRedis(), table.assertReadable()]);
    return answers.every(({ status }) => status === 'fulfilled');
  }

  /** Narrows the fault down by halves, and parks the record that fails alone. */
  async #isolate(batch: DirtyRecord[], error: unknown): Promise<void> {
    if (batch.length === 1) {
      const reason = msg('sync.writingFailsWhileServersAnswer', { reason: wordingOf(error) });
      return this.#file(itemAt(batch, 0), { failure: reason });
    }
    const [first, second] = [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
    await this.#converge(first).catch((failure) => {
      for (const dirty of second) this.#backlog.putBack(dirty);
      throw failure;
    });
    await this.#converge(second);
  }

  #file(dirty: DirtyRecord, { action, again, waitsUntil, failure, asks }: Result): void {
    const { parking, bound } = this.#parts;
    if (action) this.#meter.count(action, dirty.at);
    const isStuck = again && !waitsUntil && Date.now() - (dirty.delayed?.since ?? Date.now()) > PARK_AFTER_MS;
    const reason = isStuck ? STUCK : failure;
    if (reason !== undefined) {
      // The column may have just been given the label or the decimals that the value needs.
      if (!asks && parking.causesOf(dirty.ref) === undefined) this.#parts.schema.suspect();
      parking.parkRecord(dirty.ref, dirty.causes, labelOf(bound, dirty.ref), reason, asks);
    } else if (!again) {
      parking.unpark(dirty.ref);
    } else if (waitsUntil) {
      parking.unpark(dirty.ref);
      this.#backlog.putOff({ ...dirty, retry: false }, waitsUntil);
    } else if (!dirty.retry) {
      this.#backlog.putBack(dirty);
    }
  }
}

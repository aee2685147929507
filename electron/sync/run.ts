import type { EngineState, EngineStatus } from '../../shared/engines.ts';
import { hasCode, KeyrowError, messageOf } from '../../shared/errors.ts';
import { Backlog, type Mark } from './backlog.ts';
import type { Footing } from './footing.ts';
import { Inlet } from './inlet.ts';
import { type Intent, Interruption } from './intent.ts';
import type { Meter } from './meter.ts';
import { OVERFLOW } from './parking.ts';
import { Passes } from './passes.ts';
import { backOffMs, pause } from './waiting.ts';
import { Writer } from './writer.ts';

export interface RunOptions {
  intent: Intent;
  meter: Meter;
  once: boolean;
  report(state: EngineState, reason?: string): void;
}

const TEND_EVERY_MS = 1000;
const SAVE_EVERY_MS = 250;
/** How long a stopping engine goes on writing what it has already heard of. */
const LAST_WRITES_MS = 5000;

/**
 * One feed, followed from one checkpoint: ids → backlog → read the truth → guarded write → checkpoint. A failed step is
 * retried here, with the feed still listening, since notifications cannot be asked for again.
 */
export class Run {
  readonly #footing: Footing;
  readonly #options: RunOptions;
  readonly #backlog = new Backlog();
  readonly #inlet: Inlet;
  readonly #writer: Writer;
  readonly #passes: Passes;
  readonly #ending = new AbortController();
  /** Released, and not yet acted on. */
  #marks: Mark[] = [];
  #tendedAt = Date.now();

  constructor(footing: Footing, options: RunOptions) {
    this.#footing = footing;
    this.#options = options;
    this.#inlet = new Inlet(this.#backlog, footing.parking);
    this.#writer = new Writer(footing, this.#backlog, this.#inlet, options.meter);
    this.#passes = new Passes(footing, this.#backlog, this.#writer, options.intent, this.#ending.signal);
    this.#writer.retryParked();
    if (footing.parking.overflowed) this.retry([OVERFLOW]);
  }

  get status(): Pick<EngineStatus, 'pass' | 'pending' | 'lagMs' | 'parked' | 'nextRunAt'> {
    const { atSource, nextRunAt } = this.#inlet;
    const oldestAt = Math.min(this.#backlog.oldestAt, this.#writer.oldestAt);
    return {
      pass: this.#passes.progress,
      pending: this.#backlog.size + (atSource.count ?? 0),
      lagMs: Math.round(Math.max(0, Date.now() - oldestAt, atSource.ms ?? 0)),
      parked: this.#footing.parking.size,
      nextRunAt,
    };
  }

  passNow(reason: string): void {
    this.#inlet.missed(reason);
  }

  /** Tries parked records now. Parked messages leave the list once a full pass has made up for them. */
  retry(ids?: string[]): void {
    const { parking } = this.#footing;
    const messages = parking.hurry(ids);
    // The cure is often a wider column.
    this.#footing.suspectShape();
    this.#writer.retryParked();
    this.#inlet.bell.ring();
    if (messages.length === 0) return;
    this.passNow('Making up for what was parked');
    this.#inlet.written().then((written) => written && parking.dismiss(messages));
  }

  /** Resolves when `signal` aborts, or with `once` when it has caught up. Rejects with an `Interruption` or a failure. */
  async go(signal: AbortSignal): Promise<void> {
    let feedFailure: unknown;
    const following = this.#footing
      .follow(this.#inlet, this.#ending.signal, this.#options.once)
      .then(() => Promise.reject(new KeyrowError('connection', 'The feed ended.')))
      .catch((error) => {
        feedFailure = error;
        this.#inlet.bell.ring();
      });
    try {
      for (let failures = 0; !signal.aborted; ) {
        if (feedFailure) throw feedFailure;
        try {
          const worked = await this.step();
          failures = 0;
          if (this.#announce() === 'live' && this.#options.once) break;
          if (!worked) await this.#inlet.bell.wait(this.#idleMs, signal);
        } catch (error) {
          if (error instanceof Interruption) throw error;
          this.#options.report('retrying', messageOf(error));
          await pause(backOffMs(failures++), signal);
          if (!hasCode(error, 'connection')) this.#footing.suspectShape();
        }
      }
      await this.#lastWrites();
    } finally {
      this.#ending.abort();
      await this.#passes.close();
      this.#inlet.close();
      for (const mark of this.#marks) for (const resolve of mark.waiters) resolve(false);
      await following;
    }
  }

  /** One page of a pass and one batch of changes, then whatever became due. False if there was nothing to write. */
  async step(): Promise<boolean> {
    const footing = this.#footing;
    if (this.#inlet.reshapedBecause) {
      await footing.dropPosition();
      this.passNow(this.#inlet.reshapedBecause);
      throw new Interruption({ why: 'reshaped' });
    }
    if (this.#inlet.resumed === undefined) return false;
    if (await footing.keepLock()) this.passNow('The connection to MySQL was lost');
    if (Date.now() - this.#tendedAt >= TEND_EVERY_MS) await this.#tend();

    const passing = await this.#passes.advance();
    const batch = this.#passes.inDoubt ? [] : this.#backlog.take(this.#writer.appetite);
    await this.#writer.write(batch);
    this.#inlet.admit();
    await this.#settle();
    return passing || batch.length > 0;
  }

  async #tend(): Promise<void> {
    await this.#footing.confirmRedis();
    if (await this.#footing.shapeChanged()) {
      await this.#lastWrites();
      throw new Interruption({ why: 'reshaped' });
    }
    this.#writer.retryParked();
    this.#tendedAt = Date.now();
  }

  /** Saves what was parked, then the position, and only then tells anyone that the work is done. */
  async #settle(): Promise<void> {
    const footing = this.#footing;
    this.#marks.push(...this.#backlog.release(this.#passes.turn));
    await footing.parking.save();
    for (const { position } of this.#marks) footing.advance(position);
    const { caughtUpAt } = this.#inlet;
    const caughtUp = this.#marks.findLast((mark) => mark.caughtUp !== undefined)?.caughtUp ?? caughtUpAt;
    const isAwaited = caughtUp !== caughtUpAt || this.#marks.some(({ waiters }) => waiters.length > 0);
    await footing.save(isAwaited ? 0 : SAVE_EVERY_MS);
    await this.#passes.settle();
    if (caughtUp !== caughtUpAt) await footing.destination.caughtUp?.();
    this.#inlet.caughtUpAt = caughtUp;
    for (const mark of this.#marks.splice(0)) for (const resolve of mark.waiters) resolve(true);
  }

  #announce(): EngineState {
    const { isLive, interruption } = this.#inlet;
    const state = isLive ? 'live' : interruption ? 'retrying' : 'starting';
    if (state === 'live') this.#options.intent.release = undefined;
    if (this.#inlet.resumed !== undefined || interruption) {
      this.#options.report(state, state === 'retrying' ? interruption : undefined);
    }
    return state;
  }

  get #idleMs(): number {
    return Math.min(this.#footing.unsaved ? SAVE_EVERY_MS : TEND_EVERY_MS, this.#backlog.wakeAt - Date.now());
  }

  /** An explicit removal or an expiry that is not written now is not made up by the next start. */
  async #lastWrites(): Promise<void> {
    if (this.#passes.inDoubt || this.#inlet.resumed === undefined) return;
    try {
      await this.#inlet.drain?.();
      const deadline = Date.now() + LAST_WRITES_MS;
      for (let left = this.#backlog.size; left > 0 && Date.now() < deadline; left -= this.#writer.appetite / 2) {
        await this.#writer.write(this.#backlog.take(this.#writer.appetite));
      }
      await this.#settle();
      await this.#footing.save(0);
    } catch (error) {
      this.#footing.log(`The last changes were not written: ${messageOf(error)}`);
    }
  }
}

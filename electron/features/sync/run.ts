import type { EngineStatus } from '../../../shared/engines.ts';
import { hasCode, KeyrowError, messageOf, wordingOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import { Backlog, type Mark, type PassRequest } from './backlog.ts';
import { FeedReceiver } from './feed-receiver.ts';
import { Interruption } from './interruption.ts';
import type { LifecycleEvent } from './lifecycle.ts';
import type { Meter } from './meter.ts';
import { OVERFLOW } from './parking.ts';
import { Passes, type PassOwner } from './passes.ts';
import type { RunParts } from './run-parts.ts';
import { digestOf } from './state-store.ts';
import { backOffMs, pause } from './waiting.ts';
import { Writer } from './writer.ts';

export interface RunOptions {
  sources: Sources;
  owner: PassOwner;
  /** A pass to begin with. */
  pass?: PassRequest;
  meter: Meter;
  once: boolean;
  report(event: LifecycleEvent): void;
}

const UPKEEP_EVERY_MS = 1000;
const SAVE_EVERY_MS = 250;
/** How long a stopping engine goes on writing what it has already heard of. */
const LAST_WRITES_MS = 5000;

/**
 * One feed, followed from one checkpoint: ids → backlog → read the truth → guarded write → checkpoint. A failed step is
 * retried here, with the feed still listening, since notifications cannot be asked for again.
 */
export class EngineRun {
  readonly #parts: RunParts;
  readonly #options: RunOptions;
  readonly #backlog = new Backlog();
  readonly #receiver: FeedReceiver;
  readonly #writer: Writer;
  readonly #passes: Passes;
  readonly #ending = new AbortController();
  /** Released, and not yet acted on. */
  #marks: Mark[] = [];
  #upkeepAt = Date.now();

  constructor(parts: RunParts, options: RunOptions) {
    this.#parts = parts;
    this.#options = options;
    this.#receiver = new FeedReceiver(this.#backlog, parts.parking);
    this.#writer = new Writer(parts, this.#backlog, this.#receiver, options.meter);
    this.#passes = new Passes(parts, this.#backlog, this.#writer, options.owner, this.#ending.signal);
    if (options.pass) this.#backlog.requestPass(options.pass);
    if (parts.passReason) this.#backlog.requestPass({ reason: parts.passReason });
    this.#writer.retryParked();
    if (parts.parking.overflowed) this.retry([OVERFLOW]);
  }

  get status(): Pick<EngineStatus, 'pass' | 'pending' | 'lagMs' | 'parked' | 'nextRunAt'> {
    const { atSource, nextRunAt } = this.#receiver;
    return {
      pass: this.#passes.progress,
      pending: this.#backlog.size + (atSource.count ?? 0),
      lagMs: this.#lagMs,
      parked: this.#parts.parking.size,
      nextRunAt,
    };
  }

  passNow(reason: Message): void {
    this.#receiver.missed(reason);
  }

  /** Tries parked records now. Parked messages leave the list once a full pass has made up for them. */
  retry(ids?: string[]): void {
    const { parking } = this.#parts;
    const messages = parking.hurry(ids);
    // The cure is often a wider column.
    this.#parts.schema.suspect();
    this.#writer.retryParked();
    this.#receiver.wakeup.wake();
    if (messages.length === 0) return;
    this.passNow(msg('sync.makingUpForParked'));
    this.#receiver.written().then((written) => written && parking.dismiss(messages));
  }

  /** Resolves when `signal` aborts, or with `once` when it has caught up. Rejects with an `Interruption` or a failure. */
  async go(signal: AbortSignal): Promise<void> {
    let feedFailure: unknown;
    const following = this.#follow()
      .then(() => Promise.reject(new KeyrowError('connection', msg('sync.feedEnded'))))
      .catch((error) => {
        feedFailure = error;
        this.#receiver.wakeup.wake();
      });
    try {
      for (let failures = 0; !signal.aborted; ) {
        if (feedFailure) throw feedFailure;
        try {
          const worked = await this.step();
          failures = 0;
          this.#announce();
          if (this.#receiver.isLive && this.#options.once) break;
          if (!worked) await this.#receiver.wakeup.wait(this.#idleMs, signal);
        } catch (error) {
          if (error instanceof Interruption) throw error;
          this.#options.report({ type: 'trouble', reason: wordingOf(error) });
          await pause(backOffMs(failures++), signal);
          if (!hasCode(error, 'connection')) this.#parts.schema.suspect();
        }
      }
      await this.#lastWrites();
    } finally {
      this.#ending.abort();
      this.#parts.schema.close();
      await this.#passes.close();
      await this.#parts.destination.close?.();
      this.#receiver.close();
      for (const mark of this.#marks) for (const resolve of mark.waiters) resolve(false);
      await following;
    }
  }

  /** One page of a pass and one batch of changes, then whatever became due. False if there was nothing to write. */
  async step(): Promise<boolean> {
    const { checkpointer, lease, schema } = this.#parts;
    if (this.#receiver.reshapedBecause) {
      await checkpointer.dropPosition();
      this.passNow(this.#receiver.reshapedBecause);
      throw new Interruption({ type: 'reshaped' });
    }
    if (this.#receiver.resumed === undefined) return false;
    if (await lease.renew()) this.passNow(msg('sync.databaseConnectionLost'));
    if (Date.now() - this.#upkeepAt >= UPKEEP_EVERY_MS) await this.#upkeep();

    const passing = await this.#passes.advance();
    const batch = this.#passes.inDoubt ? [] : this.#backlog.take(this.#writer.capacity);
    if (batch.some(({ retry }) => !retry) || (passing && this.#receiver.isLive)) schema.noteWork();
    await this.#writer.write(batch);
    this.#receiver.admit();
    await this.#settle();
    return passing || batch.length > 0;
  }

  async #upkeep(): Promise<void> {
    await this.#parts.checkpointer.confirmRedis();
    if (await this.#parts.schema.hasChanged()) {
      await this.#lastWrites();
      throw new Interruption({ type: 'reshaped' });
    }
    this.#writer.retryParked();
    this.#upkeepAt = Date.now();
  }

  /** Saves what was parked, then the position, and only then tells anyone that the work is done. */
  async #settle(): Promise<void> {
    const { parking, checkpointer, destination } = this.#parts;
    this.#marks.push(...this.#backlog.release(this.#passes.turn));
    await parking.save();
    for (const { position } of this.#marks) checkpointer.advance(position);
    const { caughtUpAt } = this.#receiver;
    const caughtUp = this.#marks.findLast((mark) => mark.caughtUp !== undefined)?.caughtUp ?? caughtUpAt;
    const isAwaited = caughtUp !== caughtUpAt || this.#marks.some(({ waiters }) => waiters.length > 0);
    await checkpointer.save(isAwaited ? 0 : SAVE_EVERY_MS);
    await this.#passes.settle();
    if (caughtUp !== caughtUpAt) await destination.caughtUp?.();
    this.#receiver.caughtUpAt = caughtUp;
    for (const mark of this.#marks.splice(0)) for (const resolve of mark.waiters) resolve(true);
  }

  #announce(): void {
    const { isLive, interruption, resumed } = this.#receiver;
    const { report } = this.#options;
    if (isLive) report({ type: 'caughtUp', lagMs: this.#lagMs });
    else if (interruption) report({ type: 'trouble', reason: interruption });
    else if (resumed !== undefined) report({ type: 'catchingUp' });
  }

  async #follow(): Promise<void> {
    const { feed, context, checkpoint, state, settings, workspace } = this.#parts;
    const engineId = settings.truth === 'redis' ? state.id : digestOf(state.id, workspace.redis.label);
    const { sources, once } = this.#options;
    const { signal } = this.#ending;
    await feed.follow({ ...context, sources, engineId, checkpoint, once, signal, sink: this.#receiver });
  }

  get #lagMs(): number {
    const oldestAt = Math.min(this.#backlog.oldestAt, this.#writer.oldestAt, this.#passes.oldestAt);
    return Math.round(Math.max(0, preciseNow() - oldestAt, this.#receiver.atSource.ms ?? 0));
  }

  get #idleMs(): number {
    return Math.min(
      this.#parts.checkpointer.unsaved ? SAVE_EVERY_MS : UPKEEP_EVERY_MS,
      this.#backlog.wakeAt - Date.now(),
    );
  }

  /** An explicit removal or an expiry that is not written now is not made up by the next start. */
  async #lastWrites(): Promise<void> {
    if (this.#passes.inDoubt || this.#receiver.resumed === undefined) return;
    try {
      await this.#receiver.drain?.();
      const deadline = Date.now() + LAST_WRITES_MS;
      for (let left = this.#backlog.size; left > 0 && Date.now() < deadline; ) {
        const { capacity } = this.#writer;
        await this.#writer.write(this.#backlog.take(capacity, Number.POSITIVE_INFINITY));
        left -= capacity / 2;
      }
      await this.#settle();
      await this.#parts.checkpointer.save(0);
    } catch (error) {
      const { workspace, bound } = this.#parts;
      workspace.host.log(`${bound.mapping.name}: The last changes were not written: ${messageOf(error)}`);
    }
  }
}

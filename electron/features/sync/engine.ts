import { randomUUID } from 'node:crypto';
import type { EngineStatus, PassPreview } from '../../../shared/engines.ts';
import { hasCode, KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { PassRequest } from './backlog.ts';
import { feedNamed } from './feeds.ts';
import type { Release } from './holds.ts';
import { Interruption } from './interruption.ts';
import { Lease } from './lease.ts';
import { type Lifecycle, type LifecycleEvent, STOPPED, transition } from './lifecycle.ts';
import { Meter } from './meter.ts';
import { loadParked, type ParkedEntry, type Parking } from './parking.ts';
import type { PassOwner } from './passes.ts';
import { assertReady } from './preflight.ts';
import { previewPass } from './preview.ts';
import { EngineRun } from './run.ts';
import { openParts, type RunParts } from './run-parts.ts';
import { type Checkpoint, type EngineSettings, SavedState } from './saved-state.ts';
import { backOffMs, pause, Wakeup } from './waiting.ts';

export interface StartOptions {
  /** Catch up, then stop. A hold or another process's lock ends it too. */
  once?: boolean;
  /** Release whatever hold the start meets. */
  force?: boolean;
}

/** How an engine ended. `parked`: it caught up, and some records could not be written. */
export type EngineOutcome = 'stopped' | 'parked' | 'held' | 'standby' | 'failed';

/** A held engine looks again this often, or less often where looking takes long: the data may have been put right. */
const RECHECK_MS = 60_000;
/** With `once`, trouble that lasts this long or comes this often is a failure. */
const ONCE_LIMITS = { seconds: 20, failures: 5 };

/** Settings that have worked may work again: a table can be away for a moment of a migration, and a right can come back. */
const isFatal = (error: unknown, { hasBeenLive, failures }: Lifecycle, once: boolean) =>
  hasCode(error, 'refused') ||
  (once && failures >= ONCE_LIMITS.failures) ||
  (!hasBeenLive && (hasCode(error, 'invalid') || hasCode(error, 'denied')));

/** One mapping's engine: it keeps a run going until it is stopped, and says how things stand. */
export class Engine {
  readonly name: string;
  readonly settings: EngineSettings;
  readonly meter = new Meter();
  /** A person has agreed that it saves to a replica. Unlike `force`, this releases no hold. */
  allowsReplica = false;
  readonly #sources: Sources;
  readonly #workspace: Workspace;
  readonly #onChange: (engine: Engine) => void;
  readonly #decided = new Wakeup();
  #lifecycle = STOPPED;
  /** The loop that keeps a run going. */
  #task: { stop: AbortController; ended: Promise<EngineOutcome> } | undefined;
  #active: { run: EngineRun; parts: RunParts } | undefined;
  /** As last seen at the destination, for when no run is active. */
  #saved: { checkpoint?: Checkpoint; parked: number } = { parked: 0 };
  /** A pass that was asked for, or that an earlier run did not finish. */
  #nextPass: PassRequest | undefined;
  #lastPreview: { id: string; release?: Release } | undefined;
  #releasedRun: string | undefined;

  /** `onChange` is called at each change of state, and each second while the engine runs. */
  constructor(sources: Sources, name: string, settings: EngineSettings, onChange: (engine: Engine) => void) {
    this.#sources = sources;
    this.#workspace = sources.workspace;
    this.name = name;
    this.settings = settings;
    this.#onChange = onChange;
  }

  get checkpoint(): Checkpoint | undefined {
    return this.#active?.parts.checkpointer.saved ?? this.#saved.checkpoint;
  }

  get status(): EngineStatus {
    const { truth, sync } = this.settings;
    const { state, reason, hold } = this.#lifecycle;
    return {
      mapping: this.name,
      feed: sync.feed,
      to: truth === 'sql' ? 'redis' : 'sql',
      state,
      reason,
      hold,
      written: { ...this.meter.written },
      checkpoint: this.#describeCheckpoint(),
      releasedRun: this.#releasedRun,
      ...(this.#active?.run.status ?? { pending: 0, lagMs: 0, parked: this.#saved.parked }),
    };
  }

  /** Resolves when the engine has ended. Starting one that runs changes nothing, and makes a held one look again. */
  start({ once = false, force = false }: StartOptions = {}): Promise<EngineOutcome> {
    return this.#start(force ? { cause: 'any' } : undefined, once);
  }

  /** Starts it with consent to what a preview showed. With `coversLater`, to whatever meets the same hold. */
  release(preview: string, coversLater = false): Promise<EngineOutcome> {
    const release = this.#lastPreview?.id === preview ? this.#lastPreview.release : undefined;
    this.#lastPreview = undefined;
    return this.#start(release && coversLater ? { cause: release.cause } : release, false);
  }

  /** A stopped engine catches up and stops again. */
  runNow(): void {
    const reason = msg('sync.runNow');
    if (this.#active) this.#active.run.passNow(reason);
    else this.#nextPass ??= { reason };
    this.#start(undefined, true);
  }

  async stop(): Promise<void> {
    const task = this.#task;
    task?.stop.abort();
    await task?.ended;
    if (!this.#task) this.#dispatch({ type: 'stopped' });
  }

  /** Works out what a full pass would do now, yielding its progress from 0 to 1. Only the latest can be released. */
  async *preview(signal?: AbortSignal): AsyncGenerator<number, PassPreview> {
    const { preview, release } = yield* previewPass(this.#workspace, this.name, this.settings, signal);
    const id = randomUUID();
    this.#lastPreview = { id, release };
    return { ...preview, id };
  }

  retry(ids?: string[]): void {
    if (!this.#active) throw new KeyrowError('invalid', msg('sync.startEngineFirst'));
    this.#active.run.retry(ids);
  }

  /** Reads the checkpoint and what is parked from the destination, where another process may have written them. */
  async readSaved(): Promise<ParkedEntry[]> {
    const state = new SavedState(this.#workspace, this.settings);
    const [checkpoint, parked] = await Promise.all([state.load(), loadParked(state.parked)]);
    this.#saved = { checkpoint, parked: parked.length };
    return parked;
  }

  #dispatch(event: LifecycleEvent): void {
    const before = this.#lifecycle;
    const after = transition(before, event);
    this.#lifecycle = after;
    if (after.state !== before.state || String(after.reason) !== String(before.reason)) this.#onChange(this);
  }

  #start(release: Release | undefined, once: boolean): Promise<EngineOutcome> {
    if (!this.#task) this.meter.written = {};
    else if (this.#lifecycle.state === 'held') this.#decided.wake();
    this.#dispatch({ type: 'start', release });
    if (!this.#task) {
      const stop = new AbortController();
      this.#task = { stop, ended: this.#runUntilStopped(stop, once) };
    }
    return this.#task.ended;
  }

  async #runUntilStopped(stop: AbortController, once: boolean): Promise<EngineOutcome> {
    let troubledSeconds = 0;
    const clock = setInterval(() => {
      const lagMs = this.#active?.run.status.lagMs ?? 0;
      this.meter.sample(lagMs);
      this.#dispatch({ type: 'lag', lagMs });
      const { state, reason = '' } = this.#lifecycle;
      troubledSeconds = state === 'retrying' ? troubledSeconds + 1 : 0;
      if (once && troubledSeconds > ONCE_LIMITS.seconds) stop.abort(new KeyrowError('connection', reason));
      this.#onChange(this);
    }, 1000);
    let outcome: EngineOutcome;
    let reason: Message | undefined;
    try {
      outcome = await this.#keepRunning(stop.signal, once);
      if (stop.signal.reason instanceof KeyrowError) throw stop.signal.reason;
      if (outcome === 'standby') reason = msg('sync.anotherProcessRunsEngine');
    } catch (error) {
      [outcome, reason] = ['failed', wordingOf(error)];
    }
    clearInterval(clock);
    this.#task = undefined;
    if (outcome !== 'held') this.#dispatch({ type: 'stopped', reason });
    return outcome;
  }

  async #keepRunning(signal: AbortSignal, once: boolean): Promise<EngineOutcome> {
    const firstStartedAt = Date.now();
    for (let isReady = false; !signal.aborted; ) {
      const startedAt = Date.now();
      try {
        const allowsReplica = this.allowsReplica || this.#lifecycle.release?.cause === 'any';
        if (!isReady) await assertReady(this.#workspace, this.name, this.settings, allowsReplica);
        isReady = true;
        const parking = await this.#runOnce(signal, once);
        return once && !signal.aborted && parking.failuresSince(firstStartedAt) > 0 ? 'parked' : 'stopped';
      } catch (error) {
        if (signal.aborted) break;
        if (!(error instanceof Interruption)) {
          if (isFatal(error, this.#lifecycle, once)) throw error;
          const restMs = backOffMs(this.#lifecycle.failures);
          this.#dispatch({ type: 'failed', reason: wordingOf(error) });
          await pause(restMs, signal);
          continue;
        }
        const { type } = error.ending;
        this.#dispatch(error.ending);
        // The other process answers for whatever was left undone here.
        if (type === 'standby') this.#nextPass = undefined;
        if (once && (type === 'held' || type === 'standby')) return type;
        if (type === 'held') await this.#decided.wait(Math.max(RECHECK_MS, 20 * (Date.now() - startedAt)), signal);
      }
    }
    return 'stopped';
  }

  /** A held engine keeps no lease, so that `keyrow run --force` can release it from elsewhere. */
  async #runOnce(signal: AbortSignal, once: boolean): Promise<Parking> {
    const lease = await Lease.take(this.#workspace, this.settings);
    try {
      const parts = await openParts(this.#workspace, this.name, this.settings, lease);
      const report = (event: LifecycleEvent) => this.#dispatch(event);
      const run = new EngineRun(parts, {
        sources: this.#sources,
        owner: this.#passOwner(),
        pass: this.#nextPass,
        meter: this.meter,
        once,
        report,
      });
      this.#nextPass = undefined;
      this.#active = { run, parts };
      await run.go(signal);
      return parts.parking;
    } finally {
      this.#saved = { checkpoint: this.checkpoint, parked: this.status.parked };
      this.#active = undefined;
      await lease.release();
    }
  }

  #passOwner(): PassOwner {
    return {
      release: () => this.#lifecycle.release,
      releaseUsed: () => this.#dispatch({ type: 'releaseUsed' }),
      recorded: (run) => {
        this.#releasedRun = run;
      },
      postpone: (request) => {
        this.#nextPass = request;
      },
    };
  }

  #describeCheckpoint(): EngineStatus['checkpoint'] {
    const { checkpoint, settings } = this;
    if (!checkpoint || checkpoint.passDue || checkpoint.feed !== settings.sync.feed) return undefined;
    const { position, at } = checkpoint;
    return {
      at,
      label: position === null ? msg('sync.fullPassDone') : feedNamed(settings.sync.feed).describe(position),
    };
  }
}

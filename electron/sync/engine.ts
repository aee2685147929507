import type { EngineState, EngineStatus, Hold } from '../../shared/engines.ts';
import { hasCode, KeyrowError, messageOf } from '../../shared/errors.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { feedNamed } from './feeds.ts';
import { Footing } from './footing.ts';
import { type Ending, type Intent, Interruption } from './intent.ts';
import { Meter } from './meter.ts';
import { loadParked, type ParkedEntry, type Parking } from './parking.ts';
import { assertReady } from './preflight.ts';
import { Run } from './run.ts';
import { type Checkpoint, type EngineSettings, SavedState } from './saved-state.ts';
import { Bell, backOffMs, pause } from './waiting.ts';

export interface StartOptions {
  /** Catch up, then stop. A hold or another process's lock ends it too. */
  once?: boolean;
  /** Release whatever hold the start meets. */
  force?: boolean;
}

/** How an engine ended. `parked`: it caught up, and some records could not be written. */
export type EngineOutcome = 'stopped' | 'parked' | 'held' | 'standby' | 'failed';

const STANDBY = 'Another process runs this engine. This one takes over when that ends.';
/** A held engine looks again this often, or less often where looking takes long: the data may have been put right. */
const RECHECK_MS = 60_000;
/** With `once`, trouble that lasts this long or comes this often is a failure. */
const ONCE_PATIENCE = { ms: 20_000, failures: 5 };

/** Settings that have worked may work again: a table can be away for a moment of a migration, and a right can come back. */
const isFatal = (error: unknown, hasBeenLive: boolean) =>
  hasCode(error, 'refused') || (!hasBeenLive && (hasCode(error, 'invalid') || hasCode(error, 'denied')));

/** One mapping's engine: it keeps a run going until it is stopped, and says how things stand. */
export class Engine {
  readonly name: string;
  readonly settings: EngineSettings;
  readonly meter = new Meter();
  /** A person has agreed that it saves to a replica. Unlike `force`, this releases no hold. */
  allowsReplica = false;
  readonly #workspace: Workspace;
  readonly #onChange: (engine: Engine) => void;
  readonly #decided = new Bell();
  #intent: Intent = {};
  #state: EngineState = 'stopped';
  #reason: string | undefined;
  #hold: Hold | undefined;
  #life: { stop: AbortController; ended: Promise<EngineOutcome> } | undefined;
  #active: { run: Run; footing: Footing } | undefined;
  /** As last seen at the destination, for when no run is active. */
  #saved: { checkpoint?: Checkpoint; parked: number } = { parked: 0 };
  #failures = 0;
  #hasBeenLive = false;
  #troubledSince: number | undefined;

  /** `onChange` is called at each change of state, and each second while the engine runs. */
  constructor(workspace: Workspace, name: string, settings: EngineSettings, onChange: (engine: Engine) => void) {
    this.#workspace = workspace;
    this.name = name;
    this.settings = settings;
    this.#onChange = onChange;
  }

  get checkpoint(): Checkpoint | undefined {
    return this.#active?.footing.saved ?? this.#saved.checkpoint;
  }

  get status(): EngineStatus {
    const { truth, sync } = this.settings;
    return {
      mapping: this.name,
      feed: sync.feed,
      to: truth === 'sql' ? 'redis' : 'sql',
      state: this.#state,
      reason: this.#reason,
      hold: this.#state === 'held' ? this.#hold : undefined,
      written: { ...this.meter.written },
      checkpoint: this.#describeCheckpoint(),
      releasedRun: this.#intent.releasedRun,
      ...(this.#active?.run.status ?? { pending: 0, lagMs: 0, parked: this.#saved.parked }),
    };
  }

  /** Resolves when the engine has ended. Starting one that runs changes nothing. */
  start({ once = false, force = false }: StartOptions = {}): Promise<EngineOutcome> {
    if (!this.#life) {
      const stop = new AbortController();
      if (force) this.#intent.release = 'any';
      this.meter.written = {};
      this.#failures = 0;
      this.#hasBeenLive = false;
      this.#report('starting');
      this.#life = { stop, ended: this.#live(stop, once) };
    }
    return this.#life.ended;
  }

  async stop(): Promise<void> {
    const life = this.#life;
    life?.stop.abort();
    await life?.ended;
    if (this.#state !== 'stopped' && !this.#life) this.#report('stopped');
  }

  runNow(): void {
    const reason = 'Run now';
    if (this.#active) this.#active.run.passNow(reason);
    else this.#intent.pass ??= { reason };
    if (this.#life) this.#lookAgain();
    else this.start({ once: true });
  }

  /** Starts the engine, or makes a held one look again, letting it past a hold of this cause. */
  goOn(release?: Hold['cause']): void {
    if (!this.#life || this.#state === 'held') this.#intent.release = release;
    if (this.#life) this.#lookAgain();
    else this.start();
  }

  retry(ids?: string[]): void {
    if (!this.#active)
      throw new KeyrowError('invalid', 'Start the engine first: it retries parked records as it starts.');
    this.#active.run.retry(ids);
  }

  /** Reads the checkpoint and what is parked from the destination, where another process may have written them. */
  async readSaved(): Promise<ParkedEntry[]> {
    const state = new SavedState(this.#workspace, this.settings);
    const [checkpoint, parked] = await Promise.all([state.load(), loadParked(state.parked)]);
    this.#saved = { checkpoint, parked: parked.length };
    return parked;
  }

  #lookAgain(): void {
    if (this.#state !== 'held') return;
    this.#report('starting');
    this.#decided.ring();
  }

  async #live(stop: AbortController, once: boolean): Promise<EngineOutcome> {
    const clock = setInterval(() => {
      this.meter.sample(this.#active?.run.status.lagMs ?? 0);
      const troubledMs = Date.now() - (this.#troubledSince ?? Date.now());
      if (once && troubledMs > ONCE_PATIENCE.ms) stop.abort(new KeyrowError('connection', this.#reason ?? ''));
      this.#onChange(this);
    }, 1000);
    let outcome: EngineOutcome = 'failed';
    let failure: string | undefined;
    try {
      outcome = await this.#keepRunning(stop.signal, once);
      if (stop.signal.reason instanceof KeyrowError) throw stop.signal.reason;
    } catch (error) {
      outcome = 'failed';
      failure = messageOf(error);
    }
    clearInterval(clock);
    this.#life = undefined;
    this.#intent.release = undefined;
    if (outcome !== 'held')
      this.#report('stopped', outcome === 'standby' ? 'Another process runs this engine.' : failure);
    return outcome;
  }

  async #keepRunning(signal: AbortSignal, once: boolean): Promise<EngineOutcome> {
    const bornAt = Date.now();
    for (let isReady = false; !signal.aborted; ) {
      const startedAt = Date.now();
      let ending: Ending;
      try {
        const allowsReplica = this.allowsReplica || this.#intent.release === 'any';
        if (!isReady) await assertReady(this.#workspace, this.name, this.settings, allowsReplica);
        isReady = true;
        const parking = await this.#runOnce(signal, once);
        return once && !signal.aborted && parking.failuresSince(bornAt) > 0 ? 'parked' : 'stopped';
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof Interruption) ending = error.ending;
        else if (isFatal(error, this.#hasBeenLive) || (once && this.#failures >= ONCE_PATIENCE.failures)) throw error;
        else {
          this.#report('retrying', messageOf(error));
          await pause(backOffMs(this.#failures++), signal);
          continue;
        }
      }
      if (ending.why === 'redisReset' || ending.why === 'held') this.#intent.release = undefined;
      if (ending.why === 'held') {
        this.#hold = ending.hold;
        this.#report('held', ending.hold.reason);
        if (once) return 'held';
        await this.#decided.wait(Math.max(RECHECK_MS, 20 * (Date.now() - startedAt)), signal);
      } else if (ending.why === 'standby') {
        this.#report('standby', STANDBY);
        if (once) return 'standby';
      } else {
        this.#report('starting');
      }
    }
    return 'stopped';
  }

  /** A held engine keeps no lock, so that `keyrow run --force` can release it from elsewhere. */
  async #runOnce(signal: AbortSignal, once: boolean): Promise<Parking> {
    const onStandby = () => {
      if (once) throw new Interruption({ why: 'standby' });
      signal.throwIfAborted();
      // The other process answers for whatever was left undone or released here.
      this.#intent = { releasedRun: this.#intent.releasedRun };
      this.#report('standby', STANDBY);
    };
    const footing = await Footing.open(this.#workspace, this.name, this.settings, onStandby);
    const report = (state: EngineState, reason?: string) => {
      if (state !== 'starting' || this.#state !== 'held') this.#report(state, reason);
    };
    try {
      const run = new Run(footing, { intent: this.#intent, meter: this.meter, once, report });
      this.#active = { run, footing };
      await run.go(signal);
      return footing.parking;
    } finally {
      this.#saved = { checkpoint: this.checkpoint, parked: footing.parking.size };
      this.#active = undefined;
      await footing.close();
    }
  }

  #report(state: EngineState, reason?: string): void {
    if (state === 'live') this.#failures = 0;
    this.#hasBeenLive ||= state === 'live';
    this.#troubledSince = state === 'retrying' ? (this.#troubledSince ?? Date.now()) : undefined;
    if (state === this.#state && reason === this.#reason) return;
    this.#state = state;
    this.#reason = reason;
    this.#onChange(this);
  }

  #describeCheckpoint(): EngineStatus['checkpoint'] {
    const { checkpoint, settings } = this;
    if (!checkpoint || checkpoint.passDue || checkpoint.feed !== settings.sync.feed) return undefined;
    const { position, at } = checkpoint;
    return { at, label: position === null ? 'Full pass done' : feedNamed(settings.sync.feed).describe(position) };
  }
}

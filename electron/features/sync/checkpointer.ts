import { Interruption } from './interruption.ts';
import { continuityOf, markRedis, type RedisMark } from './redis-mark.ts';
import type { RunSetup } from './run-setup.ts';
import type { Checkpoint } from './saved-state.ts';

/** Keeps a run's checkpoint: how far its work is written, and which Redis that is true of. */
export class Checkpointer {
  saved: Checkpoint | undefined;
  readonly #setup: RunSetup;
  #mark: RedisMark;
  #progress: Pick<Checkpoint, 'passDue' | 'position'> | undefined;
  #unsaved = false;

  constructor(setup: RunSetup, mark: RedisMark) {
    this.#setup = setup;
    this.#mark = mark;
    this.saved = setup.checkpoint;
    this.#progress = setup.checkpoint;
  }

  get unsaved(): boolean {
    return this.#unsaved;
  }

  /** Ends the run unless Redis is the one that the run began with, with its data. */
  async confirmRedis(): Promise<void> {
    const { redis } = this.#setup.workspace;
    const known = this.#mark;
    let continuity = await continuityOf(redis, known);
    if (continuity === 'grown') {
      const wider = await markRedis(redis);
      continuity = await continuityOf(redis, known);
      if (continuity === 'grown') this.#mark = wider;
      this.#unsaved ||= this.#progress !== undefined;
    }
    if (continuity === 'flushed' || continuity === 'restarted') throw new Interruption({ type: 'redisReset' });
  }

  /** The next run starts with a full pass, unless this one gets further. */
  async dropPosition(): Promise<void> {
    this.#progress = { passDue: true, position: null };
    this.#unsaved = true;
    await this.save(0);
  }

  /** Everything up to a mark is written. Without a position, the last one stands. */
  advance(position: unknown): void {
    const known = this.#progress;
    const next = position ?? known?.position ?? null;
    this.#unsaved ||= !known || known.passDue || JSON.stringify(next) !== JSON.stringify(known.position);
    this.#progress = { passDue: false, position: next };
  }

  /** Saves the checkpoint if it moved, unless one was saved in the last `everyMs`. */
  async save(everyMs: number): Promise<void> {
    if (!this.#unsaved || !this.#progress || Math.abs(Date.now() - (this.saved?.at ?? 0)) < everyMs) return;
    const { state, feed, settings, bound } = this.#setup;
    const { passDue, position } = this.#progress;
    const drains = settings.counters === 'drain';
    const digests = state.digests(bound.mapping);
    const checkpoint = { ...digests, feed: feed.name, drains, redis: this.#mark, passDue, position, at: Date.now() };
    await state.save(checkpoint);
    this.saved = checkpoint;
    this.#unsaved = false;
  }
}

import { setTimeout as sleep } from 'node:timers/promises';

const FULL_BATCH = 500;
const BATCHES_PER_SECOND = 10;

/** Holds all the passes and repairs of one workspace to its `rateLimit`, in records a second. */
export class Pace {
  readonly #limit: () => number | undefined;
  #freeAt = 0;

  constructor(limit: () => number | undefined) {
    this.#limit = limit;
  }

  get isLimited(): boolean {
    return this.#limit() !== undefined;
  }

  /** Small under a low limit, so that the load is even and not a burst followed by a pause. */
  get batchSize(): number {
    return Math.min(FULL_BATCH, Math.ceil((this.#limit() ?? Infinity) / BATCHES_PER_SECOND));
  }

  /** Resolves when it is the turn of `records` more. */
  async take(records: number, signal?: AbortSignal): Promise<void> {
    const limit = this.#limit();
    if (limit === undefined) return;
    const now = performance.now();
    const start = Math.max(now, this.#freeAt);
    this.#freeAt = start + (records * 1000) / limit;
    if (start > now) await sleep(start - now, undefined, { signal });
  }
}

export const UNLIMITED = new Pace(() => undefined);

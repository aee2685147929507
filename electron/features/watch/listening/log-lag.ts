import { setTimeout as sleep } from 'node:timers/promises';
import { comparePositions, type LogPosition } from '../../../pipeline/changes/log.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';

const CHECK_EVERY_MS = 500;
const POLL_MS = 10;
const CATCH_UP_TIMEOUT_MS = 5000;

/** Notices when the log arrives late, as behind a large transaction, by asking the server where it ends. */
export class LogLag {
  readonly #sources: Sources;
  #position: LogPosition | undefined;
  /** Every commit before this has been heard. */
  #heardUpTo = preciseNow();
  #behind = false;

  constructor(sources: Sources) {
    this.#sources = sources;
    void this.#keepChecking();
  }

  /** The soonest that a change heard now can have been committed, while the log is known to be late. */
  get earliest(): number {
    return this.#behind ? this.#heardUpTo : Infinity;
  }

  /** Resolves to true once every commit from before the call has been heard, and to false if that takes too long. */
  async catchUp(): Promise<boolean> {
    const askedAt = preciseNow();
    const end = await this.#sources
      .log()
      .end()
      .catch(() => undefined);
    if (!end) return false;
    if (!this.#position) this.#follow(end);
    for (let polls = 0; !this.#position || comparePositions(this.#position, end) < 0; polls++) {
      if (polls > 0) this.#behind = true;
      if (preciseNow() - askedAt > CATCH_UP_TIMEOUT_MS) return false;
      await sleep(POLL_MS);
    }
    [this.#behind, this.#heardUpTo] = [false, Math.max(this.#heardUpTo, askedAt)];
    return true;
  }

  #follow(end: LogPosition): void {
    const note = (position?: LogPosition) => {
      this.#position = position;
    };
    note(end);
    this.#sources.log().listen({ tables: [], event() {}, reached: note, failed: () => note() }, end);
  }

  async #keepChecking(): Promise<never> {
    for (;;) {
      await this.catchUp();
      await sleep(CHECK_EVERY_MS);
    }
  }
}

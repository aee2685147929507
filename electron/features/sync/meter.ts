import type { Action } from '../../../shared/changes.ts';
import type { EngineStatus, Sample } from '../../../shared/engines.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';

const KEPT_SAMPLES = 300;

/** An engine's rate and lag, second by second. */
export class Meter {
  written: EngineStatus['written'] = {};
  readonly samples: Sample[] = [];
  #writtenNow = 0;
  #worstLagMs = 0;

  /** A record that changed at `at`, by `preciseNow`, has been written. */
  count(action: Action, at: number): void {
    this.written[action] = (this.written[action] ?? 0) + 1;
    this.#writtenNow++;
    this.#worstLagMs = Math.max(this.#worstLagMs, preciseNow() - at);
  }

  /** Closes a second. Its lag is the worst of what was written in it and what still waits. */
  sample(waitingMs: number): void {
    const lagMs = Math.round(Math.max(this.#worstLagMs, waitingMs));
    if (this.samples.push({ at: Date.now(), written: this.#writtenNow, lagMs }) > KEPT_SAMPLES) this.samples.shift();
    this.#writtenNow = 0;
    this.#worstLagMs = 0;
  }
}

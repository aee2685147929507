import type { Hold } from '../../../shared/engines.ts';

export type Ending =
  | { type: 'held'; hold: Hold }
  /** Another process has the lease. */
  | { type: 'standby' }
  /** The next run starts at once, and works out from the checkpoint what to do. */
  | { type: 'redisReset' | 'reshaped' };

/** Ends a run that has not failed. */
export class Interruption extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(`The engine's run ended: ${ending.type}`);
    this.ending = ending;
  }
}

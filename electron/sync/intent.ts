import type { Hold } from '../../shared/engines.ts';
import type { PassRequest } from './backlog.ts';

/** What an engine carries from one run to the next. */
export interface Intent {
  /** The hold that a person released. It serves one pass, and lapses once the engine is live. */
  release?: Hold['cause'] | 'any';
  /** A pass that was asked for, or that an earlier run did not finish. */
  pass?: PassRequest;
  /** The History entry of the last released pass. */
  releasedRun?: string;
}

export type Ending =
  | { why: 'held'; hold: Hold }
  /** Another process has the lock. */
  | { why: 'standby' }
  /** The next run starts at once, and works out from the checkpoint what to do. */
  | { why: 'redisReset' | 'reshaped' };

/** Ends a run that has not failed. */
export class Interruption extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(`The engine's run ended: ${ending.why}.`);
    this.ending = ending;
  }
}

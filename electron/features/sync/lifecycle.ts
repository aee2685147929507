import { type EngineState, type Hold, isFollowing } from '../../../shared/engines.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Release } from './holds.ts';
import type { Ending } from './interruption.ts';

/** An engine's state. Only `transition` makes a new one. */
export interface Lifecycle {
  readonly state: EngineState;
  readonly reason?: Message;
  readonly hold?: Hold;
  /** While set, the next pass may do what would hold it. */
  readonly release?: Release;
  /** In a row, since it last caught up. */
  readonly failures: number;
  readonly hasBeenLive: boolean;
}

export type LifecycleEvent =
  /** A person starts it, or has a held one look again. Every way of starting is this event. */
  | { type: 'start'; release?: Release }
  /** The feed is open, and the engine has yet to catch up. */
  | { type: 'catchingUp' }
  | { type: 'caughtUp'; lagMs: number }
  /** The age of the oldest pending change, each second. */
  | { type: 'lag'; lagMs: number }
  /** A step failed or the source is away, and the run goes on. */
  | { type: 'trouble'; reason: Message }
  /** The run failed, and another will follow. */
  | { type: 'failed'; reason: Message }
  | { type: 'releaseUsed' }
  | { type: 'stopped'; reason?: Message }
  | Ending;

export const STOPPED: Lifecycle = { state: 'stopped', failures: 0, hasBeenLive: false };

const BEHIND_MS = 5000;
const STANDBY = msg('sync.onStandby');

const following = (lagMs: number) => (lagMs > BEHIND_MS ? 'behind' : 'live');

/**
 * A release is given only by `start`, to an engine that is stopped or held. It outlasts failures and changes of the
 * table, and ends with anything that makes its preview void: its pass, a hold, a reset of Redis, another process's turn.
 */
export function transition(now: Lifecycle, event: LifecycleEvent): Lifecycle {
  const { state, release, failures, hasBeenLive } = now;
  const history = { failures, hasBeenLive };
  if (state === 'stopped' && event.type !== 'start') return now;
  switch (event.type) {
    case 'start':
      return state === 'stopped' || state === 'held' ? { ...STOPPED, state: 'starting', release: event.release } : now;
    case 'catchingUp':
      // A held engine looks again by itself, and stays held while it does.
      return state === 'held' ? now : { ...history, state: 'starting', release };
    case 'caughtUp':
      return { state: following(event.lagMs), failures: 0, hasBeenLive: true };
    case 'lag':
      return isFollowing(state) ? { ...now, state: following(event.lagMs) } : now;
    case 'trouble':
      return { ...history, state: 'retrying', reason: event.reason, release };
    case 'failed':
      return { ...history, state: 'retrying', reason: event.reason, release, failures: failures + 1 };
    case 'releaseUsed':
      return { ...now, release: undefined };
    case 'reshaped':
      return { ...history, state: 'starting', release };
    case 'redisReset':
      return { ...history, state: 'starting' };
    case 'held':
      return { ...history, state: 'held', reason: event.hold.reason, hold: event.hold };
    case 'standby':
      return { ...history, state: 'standby', reason: STANDBY };
    case 'stopped':
      return { ...STOPPED, reason: event.reason };
  }
}

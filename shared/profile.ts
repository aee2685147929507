import type { Message } from './messages/message.ts';

export const RACE_KINDS = [
  'lostUpdate',
  'peekThenPop',
  'checkThenSet',
  'setThenExpire',
  'earlyExpire',
  'chatty',
] as const;
export type RaceKind = (typeof RACE_KINDS)[number];

interface ShownCommand {
  /** Epoch ms by the server's clock, to the microsecond. */
  at: number;
  client: string;
  /** Keyrow sent it. */
  own: boolean;
  text: string;
}

/** One kind of race on one family of keys. */
export interface Race {
  kind: RaceKind;
  /** Such as `stock:*`. */
  pattern: string;
  /** Times that the harmful order was seen. */
  happened: number;
  /** Times that the unguarded sequence ran with nothing seen to go wrong. */
  couldHappen: number;
  /** The client whose sequence `evidence` shows. Commands of other clients came in between. */
  client: string;
  /** A case that happened, if there is one. */
  evidence: ShownCommand[];
  /** The atomic replacement, as a command. */
  fix: string;
}

/** What a client sent as one step: a command, a transaction with its commands, or a script with its calls. */
export interface ProfiledStep extends ShownCommand {
  id: number;
  inside: string[];
}

export interface ProfiledClient {
  address: string;
  /** It is one of Keyrow's connections. */
  own: boolean;
  commands: number;
  /** Most frequent first. */
  top: { name: string; count: number }[];
}

export interface ProfileState {
  phase: 'idle' | 'running' | 'done' | 'failed';
  error?: Message;
  startedAt: number;
  /** When it ended, or will. */
  endsAt: number;
  commands: number;
  /** The busiest, first. */
  clients: ProfiledClient[];
  races: Race[];
  /** Clients on a Unix socket all look alike, so their commands are shown but not judged. */
  unjudged: number;
}

export const LAB_SCENARIOS = ['pop', 'count'] as const;
export const LAB_STRATEGIES = ['unguarded', 'lock', 'transaction', 'lua', 'atomic'] as const;
export type LabScenario = (typeof LAB_SCENARIOS)[number];
export type LabStrategy = (typeof LAB_STRATEGIES)[number];

export interface LabResult {
  strategy: LabStrategy;
  /** Pops whose score was another member's, or visits that were not counted. */
  wrong: number;
  operations: number;
  roundTrips: number;
  ms: number;
}

import type { Action, ChangeView, Problem } from './changes.ts';
import type { RecordRef, Shown } from './findings.ts';
import type { Message } from './messages/message.ts';
import type { FeedName } from './settings/feed.ts';
import type { Side } from './settings/mapping.ts';

export type EngineState =
  | 'starting'
  /** Caught up and following. */
  | 'live'
  /** Following, and its oldest pending change is over five seconds old. */
  | 'behind'
  | 'retrying'
  /** Writes nothing until a person decides. */
  | 'held'
  /** Another process has it. */
  | 'standby'
  | 'stopped';

export const isFollowing = (state: EngineState): boolean => state === 'live' || state === 'behind';

/** One thing that an engine needs of the servers. A failed check keeps it from starting. */
export interface Check {
  /** What is needed, such as "Keyspace notifications are on". */
  title: Message;
  status: 'passed' | 'warning' | 'failed';
  /** What was found, and what follows from it. */
  detail?: Message;
  /** The command, statement or setting that fixes it, ready to copy. */
  fix?: Message;
  /** Notification flags that the window may offer to add. */
  addFlags?: string;
  /** It fails only because the database is a replica, which a person may allow. */
  needsReplicaConsent?: true;
}

/**
 * `firstPass` and `redisReset`: a pass would overwrite rows. `massRemoval`: it would empty most of Redis.
 * `recount`: amounts to drain may be in their rows already.
 */
type HoldCause = 'firstPass' | 'redisReset' | 'massRemoval' | 'recount';

export interface Hold {
  cause: HoldCause;
  reason: Message;
  /** Records at stake. */
  count: number;
  /** How many of them a release did not cover, since they changed after its preview. */
  unshown?: number;
}

/**
 * What a saving engine cannot decide. `restarted`: a key may have started again from zero. `returned`: a key came back
 * with older data after its row was deleted. `keyLost`: a row's key went unheard. `writeLost`: a key expired unsaved.
 */
export const QUESTIONS = ['restarted', 'returned', 'keyLost', 'writeLost'] as const;
export type Question = (typeof QUESTIONS)[number];

/** Choices that the engine carries out: add the row's numbers to the key, save the key as it is, or leave all as it is. */
export const ANSWERS = ['add', 'save', 'dismiss'] as const;
export type Answer = (typeof ANSWERS)[number];

/** Choices that are previewed and applied as a plan: make Redis agree with the row, or delete the row. */
export const PLANNED_CHOICES = ['keepSql', 'deleteRow'] as const;
export type PlannedChoice = (typeof PLANNED_CHOICES)[number];

export type Choice = Answer | PlannedChoice;

/** A record that could not be written, or a message that could not be read. */
export interface Parked {
  id: string;
  kind: 'record' | 'message';
  /** For a record. */
  ref?: RecordRef;
  /** The key and member, or where the message lies. */
  label: Message;
  reason: Message;
  /** For a record that waits for a person. */
  asks?: { question: Question; choices: Choice[] };
  /** The start of a message. */
  excerpt?: string;
  /** Epoch milliseconds. */
  at: number;
}

/** One second of an engine's work. */
export interface Sample {
  at: number;
  written: number;
  lagMs: number;
}

export interface EngineStatus {
  mapping: string;
  feed: FeedName;
  /** The side that it writes. */
  to: Side;
  state: EngineState;
  /** Why it is retrying, held or on standby, or what stopped it. */
  reason?: Message;
  hold?: Hold;
  /** The full pass under way. */
  pass?: { reason: Message; records: number; progress: number };
  /** Changes that are known and not yet written, those still at the source included. */
  pending: number;
  /** The age of the oldest of them. */
  lagMs: number;
  /** Since it was started. */
  written: Partial<Record<Action, number>>;
  parked: number;
  /** How far its work is saved, in words, and when that was. */
  checkpoint?: { label: Message; at: number };
  /** Epoch milliseconds, for a schedule. */
  nextRunAt?: number;
  /** The History entry of the last pass that a person released. */
  releasedRun?: string;
}

/** What a full pass would do now. */
export interface PassPreview {
  /** What a release refers to. */
  id: string;
  records: number;
  counts: Partial<Record<Action, number>>;
  /** The first few of each. */
  changes: ChangeView[];
  problems: Problem[];
  problemCount: number;
  /** Set if the engine would wait for a person first. */
  hold?: Hold;
}

/** How far a `timestamps` engine has saved its sorted set. */
export interface SetCursor {
  mapping: string;
  state: EngineState;
  /** Entries scored up to here are saved; higher ones are pending. Absent if the engine has never run. */
  score?: string;
  pending: number;
  /** The age of the oldest pending entry. */
  lagMs: number;
}

export interface CounterGrid {
  mode: 'total' | 'drain';
  columns: string[];
  /** Newest first. A line has a cell for each column; an absent value is left out. */
  lines: {
    label: string;
    status: 'saved' | 'pending' | 'notDue' | 'below' | 'unreadable';
    cells: { redis?: Shown; sql?: Shown }[];
  }[];
  /** Whether older lines were left out. */
  truncated: boolean;
}

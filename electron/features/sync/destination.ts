import type { Action, ChangeView } from '../../../shared/changes.ts';
import type { Parked } from '../../../shared/engines.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { Journal } from '../../pipeline/history/journal.ts';
import type { DirtyRecord } from './backlog.ts';
import type { ChangeCauses } from './causes.ts';
import type { RedisMark } from './redis-mark.ts';

/** A record that a pass found out of step. The pass reads it again before writing, so this is only a forecast. */
export interface DriftCandidate {
  ref: RecordRef;
  causes: ChangeCauses;
  change?: ChangeView;
  /** It would be removed for lack of a counterpart. */
  orphan?: boolean;
  /** Why it would be parked. */
  failure?: Message;
}

/** One page of a full pass. */
export interface Inspection {
  suspects: DriftCandidate[];
  /** Records looked at in this page, and how many of those are in Redis. */
  records: number;
  inRedis: number;
  /** From 0 to 1, estimated. */
  progress: number;
}

export interface Result {
  /** What was written. */
  action?: Action;
  /** It was locked, or changed under the write: it stays dirty. */
  again?: boolean;
  /** With `again`: nothing is to be done before this time, unless it changes. */
  waitsUntil?: number;
  /** Why it must be parked, and what a person may choose. */
  failure?: Message;
  asks?: Parked['asks'];
}

export interface WriteContext {
  /** To await between reading Redis and writing. It rejects if what was read cannot be trusted. */
  beforeWrite(): Promise<void>;
  /** To await with the rows locked and written. It rejects if another process may have taken over. */
  beforeCommit(): Promise<void>;
  /** What has been reported of a record since its batch was taken. It is complete after `beforeWrite`. */
  laterCauses(ref: RecordRef): ChangeCauses;
  /** Whether the engine is live: it is listening, and whatever it could not hear has been looked at. */
  isLive(): boolean;
  /** Whether every change to the truth from before this call will be reported to this very engine. */
  hearsEveryChange(): Promise<boolean>;
  /** Set during a released pass. */
  journal?: Journal;
}

export interface InspectOptions {
  signal?: AbortSignal;
  /** Also work out each suspect's change or failure. */
  forecasts: boolean;
}

/** The side that an engine writes. */
export interface Destination {
  /** It needs a full pass even if the feed resumes. */
  readonly wantsPass?: boolean;
  /** Called before a run uses it, with the Redis that the run follows, and after. A preview calls neither. */
  start?(mark: RedisMark): void;
  close?(): Promise<void>;
  /** Called whenever the engine has caught up, its passes included. */
  caughtUp?(): Promise<void>;
  /** Looks at every record, and changes none. */
  inspect(options: InspectOptions): AsyncIterable<Inspection>;
  /** The same for records that a feed knows to be removed. */
  inspectRemovals?(refs: RecordRef[]): AsyncIterable<Inspection>;
  /**
   * Reads each record and brings it in step. It gives one result for each, and is safe to repeat after a failure, since
   * it takes from each record's `causes` those that it has dealt with.
   */
  converge(batch: DirtyRecord[], context: WriteContext): Promise<Result[]>;
}

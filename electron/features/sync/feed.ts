import type { Check } from '../../../shared/engines.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { FeedName, SettingsOf } from '../../../shared/settings/feed.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** What a Redis feed knows of a change, which decides whether SQL data may be removed. */
export type ChangeCause =
  | 'written'
  /** A field was raised or lowered, which says nothing of the other fields. */
  | 'incremented'
  /** The record or a field was given a value outright. */
  | 'assigned'
  /** The application removed the record, or a field of it. */
  | 'removed'
  | 'fieldRemoved'
  /** A timestamp entry that is new; or one whose record is gone, which means that it was removed. */
  | 'stampedWrite'
  | 'stampedRemoval'
  /** Redis let the key expire, or evicted it. */
  | 'expired'
  /** The key went for another reason than those, such as that Keyrow removed it. Or a field expired, or Keyrow removed it. */
  | 'dropped'
  | 'fieldDropped';

/** A record that may have changed. The runner reads it again, so repeats and any order are harmless. */
export interface FeedChange {
  ref: RecordRef;
  /** `written` by default. Feeds whose truth is SQL leave it out. */
  cause?: ChangeCause;
}

export interface ParkedMessage {
  /** Where it lies, such as `shop partition 2 offset 1057`. Equal labels are one message. */
  label: Message;
  reason: Message;
  excerpt?: string;
}

/** How a feed reports to its runner. Calls count in the order made. */
export interface FeedSink<Position> {
  /**
   * The feed has subscribed or taken its position, and will report whatever changes from now on. The runner does
   * nothing before this. Unless the feed `resumed` from its checkpoint, a full pass follows.
   */
  opened(how: { resumed: boolean }): void;
  /** `at` is when the oldest of them happened, by `preciseNow`; now by default. */
  changed(changes: Iterable<FeedChange>, at?: number): void;
  /**
   * Changes may have been missed: a full pass starts after this call. Requests that come before it starts share it.
   * `truncated` says that the log itself showed a `TRUNCATE`, so that the pass may remove any number of keys.
   * `overdue` says that changes are known to wait for it, unlike a routine pass.
   */
  missed(reason: Message, how?: { truncated?: boolean; overdue?: boolean }): void;
  /** Keeps a message that cannot be read, durably, for a person to see. It starts no pass by itself. */
  park(message: ParkedMessage): void;
  /** A place to resume from, as JSON. It is saved once everything reported before it is written. */
  reached(position: Position): void;
  /** Everything that had happened a moment ago is reported. Once that is written the engine is `live`, or with `once` done. */
  caughtUp(): void;
  /** The source is away and the feed is waiting for it. The engine shows `retrying` until the next `caughtUp`. */
  interrupted(reason: Message): void;
  /**
   * The table's columns may have changed. The run ends quietly, and the next has the mapping bound afresh and no
   * checkpoint: it takes a new position and makes a full pass.
   */
  reshaped(reason: Message): void;
  /** What still waits at the source, such as Kafka's consumer lag. Each call replaces the last. */
  behind(backlog: { count?: number; ms?: number }): void;
  /** When a schedule runs next, in epoch milliseconds. */
  due(at: number): void;
  /**
   * Resolves to true once everything reported so far is written or parked, full passes included: the moment to commit
   * offsets. Resolves to false if the run ends first.
   */
  written(): Promise<boolean>;
  /**
   * Back-pressure: while `full`, stop reading and await `room()`, which also resolves when the run ends. Changes are
   * still taken well past that point; beyond it they are dropped for a full pass.
   */
  readonly full: boolean;
  room(): Promise<void>;
  /**
   * For a feed that reports causes as they arrive. The runner awaits `drain` between reading records and writing rows;
   * it resolves when all that happened before the call is reported.
   */
  beforeWrite(drain: () => Promise<unknown>): void;
}

export interface FeedContext<Name extends FeedName> {
  workspace: Workspace;
  bound: BoundMapping;
  settings: SettingsOf<Name>;
}

export interface FeedRun<Name extends FeedName, Position> extends FeedContext<Name> {
  sources: Sources;
  /** Hex digits that are the same in every process for this destination, database, table and template. */
  engineId: string;
  /** Absent on a first start, and after the mapping changed or the destination lost it. Null if none was reached. */
  checkpoint: { position: Position | null } | undefined;
  /** The run ends at the first `caughtUp`. */
  once: boolean;
  signal: AbortSignal;
  sink: FeedSink<Position>;
}

/** A way to learn which records changed. Each is the default export of `feeds/<name>.feed.ts`. */
export interface Feed<Name extends FeedName = FeedName, Position = unknown> {
  name: Name;
  /** Several processes may run it at once, since the source divides the work among them. No lock is taken. */
  sharesWork?: true;
  /**
   * It reports every commit, and does so as soon as it is logged, which is a moment before reads can see it. So the
   * runner waits for logged commits to show before it reads rows, unless the feed itself reports only what is `visible`.
   */
  followsLog?: true | 'visible';
  /** What the feed needs of the servers, passed checks included. It writes nothing but, with `mayProbe`, a test key. */
  check(context: FeedContext<Name>, options: { mayProbe: boolean }): Promise<Check[]>;
  /**
   * Reports to `run.sink` until `run.signal` aborts, then cleans up and settles. If it rejects earlier as `refused`,
   * or as `invalid` or `denied` before the engine was ever live, the engine stops. After any other failure, or if it
   * returns, the runner backs off, binds the mapping afresh and calls it again from the checkpoint.
   */
  follow(run: FeedRun<Name, Position>): Promise<void>;
  /** The records that it knows to be removed, from the start of its source. A first pass counts and deletes them. */
  removals?(context: FeedContext<Name>): AsyncIterable<RecordRef[]>;
  /** A position in a few words, such as `binlog.000007:1204`. */
  describe(position: Position): Message;
}

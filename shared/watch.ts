import type { Cause, Shown } from './findings.ts';
import type { Message } from './messages/message.ts';
import type { RowChange } from './row-change.ts';
import type { Side } from './settings/mapping.ts';

/** Why the evidence names no one cause. */
export type Doubt =
  | 'close'
  | 'keys'
  | 'rows'
  | 'earlier'
  | 'member'
  | 'field'
  | 'value'
  | 'eviction'
  | 'save'
  | 'partial'
  | 'uncached'
  | 'spelling'
  | 'other';

/** One thing that was heard about a record. `at` is when it reached Keyrow, in fractional epoch milliseconds. */
export type Moment = { at: number; decisive?: boolean } & (
  | {
      side: 'redis';
      event: string;
      /** For the last write: what the fields that differ held afterwards. */
      readBack?: { field: string; value?: Shown }[];
    }
  | {
      side: 'sql';
      kind: RowChange['kind'];
      /** Set unless it is the record's own row. `row` is its id, as `id=7`. */
      related?: { table: string; row: string };
      changes: { column: string; before?: Shown; after?: Shown }[];
    }
);

export interface Verdict {
  cause: Cause;
  /** Where the cause is unknown: those that remain, and why. */
  possible?: Cause[];
  doubt?: Doubt;
  /** When the event that left it stale was heard. */
  since?: number;
  /** What had been heard when it was judged. */
  timeline: Moment[];
}

export interface Explanation {
  /** Absent for a record that is not stale, or is not yet confirmed to be. */
  verdict?: Verdict;
  /** It differed in the same way when the watch first read it. */
  staleBefore: boolean;
  timeline: Moment[];
}

export const HORIZONS_MS = [100, 1000, 10_000] as const;

/** For each horizon: how many sampled row changes were probed, and how many of those Redis no longer contradicted. */
export type Tally = { probed: number; reflected: number }[];

export interface Consistency {
  total: Tally;
  /** By when the rows changed, oldest first. */
  periods: { at: number; tally: Tally }[];
}

export interface WatchState {
  phase: 'starting' | 'live' | 'stopped' | 'failed';
  error?: Message;
  startedAt: number;
  /** Why a side is not being heard. */
  missing: Partial<Record<Side, Message>>;
  /** The `notify-keyspace-events` flags that Redis lacks for this mapping. */
  missingFlags?: string;
  heard: Record<Side, number>;
  /** Records that were compared because they were touched, and those for which the budget had no room. */
  checked: number;
  unchecked: number;
  /** Records that went stale while it listened, and still are. */
  stale: number;
  /** Records that differed when the watch began, and still do. */
  staleBefore: number;
  consistency: Consistency;
}

/** How expiry bears on a stale record. */
export function healingOf(ttlMs: number | null | undefined, truth: Side | undefined) {
  if (ttlMs === undefined) return undefined;
  if (truth === 'redis') return ttlMs === null ? 'stays' : 'loses';
  return ttlMs === null ? 'never' : 'heals';
}

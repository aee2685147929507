import type { Cause } from '../../../../shared/findings.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import type { Doubt } from '../../../../shared/watch.ts';
import { effectOf, isWrite } from '../key-effects.ts';
import type { Stamp } from '../listening/messages.ts';
import type { KeyStep, RowStep } from '../recent-events.ts';

/** All that is known of one stale record. */
export interface Evidence {
  status: 'different' | 'onlyRedis' | 'onlySql' | 'unreadable';
  truth?: Side;
  /** The key holds many records, so its events may concern another. */
  sharedKey: boolean;
  /** The columns that differ. */
  columns: string[];
  /** The changes that may have left its related rows different. */
  causes?: RowStep[];
  /** Whether Redis holds what the row once had in them, or what it had at no time that was heard of. */
  value: 'old' | 'new' | 'unsure';
  /** What Redis holds in them looks like the row's own values, converted wrongly. */
  lookAlike: boolean;
  /** The key has something that a write to some of its fields may have been aimed at instead. */
  otherAim: boolean;
  /** The key lacks a field in which it differs. */
  incomplete: boolean;
  /** `HINCRBY` could have changed those fields. */
  countable: boolean;
  keys: KeyStep[];
  rows: RowStep[];
  /** Up to when each side may have gone unheard: -Infinity if it never did, and Infinity if it still does. */
  unheard: Record<Side, number>;
  /** The latest time at which these columns are known not to have differed as they do. */
  agreedAt?: number;
  /** The latest time at which the key was seen to equal its row. */
  matchedAt?: number;
  /** Whether the key was absent before its first event, where that is known. */
  absentAtFirst?: boolean;
}

export interface Diagnosis {
  cause: Cause;
  possible?: Cause[];
  doubt?: Doubt;
  /** The event that left it stale. */
  decisive?: Stamp;
}

/** Closer than this, two events on different connections may have been heard in the wrong order. */
const CLOSE_MS = 20;

export const clearlyBefore = (first: Stamp, second: Stamp): boolean => first.at + CLOSE_MS <= second.earliest;

/** The write that may have made the key, if it may have been absent since the watch began. */
export function fillOf({ keys, absentAtFirst }: Evidence): KeyStep | undefined {
  const removal = keys.findLastIndex(({ event }) => effectOf(event) === 'removal');
  return removal === -1 && absentAtFirst === false ? undefined : keys.slice(removal + 1).find(isWrite);
}

export const unknown = (doubt: Doubt, ...possible: (Cause | false)[]): Diagnosis => ({
  cause: 'unknown',
  doubt,
  possible: possible.filter((cause) => cause !== false),
});

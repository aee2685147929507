import type { Question } from '../../../shared/engines.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import {
  ASSIGNED,
  type ChangeCauses,
  CLEARED,
  DELETED,
  DROPPED,
  EXPIRED,
  FIELD_DROPPED,
  GONE,
  INCREMENTED,
  INCREMENTED_FIRST,
  MISSING,
  REMOVED,
  UNSAVED,
} from './causes.ts';

/** An application that saves by `DEL` and `HSET` has the key back by then. */
export const DELETE_AFTER_MS = 2000;
/** A stamp is read again while it is in the overlap, and must not delete a row that undo has brought back. */
const STAMP_REPEATS_MS = 60_000;

/** What an engine remembers of one key. A key without a note is new. */
export interface KeyNote {
  /**
   * `saved`: it was seen equal to its row, or saved to it. `adding`: its row's numbers are being added to it.
   * `removed`: the application removed it, and its row is to follow. `deleted`: both are gone. Or a person is being asked.
   */
  state: 'saved' | 'adding' | 'removed' | 'deleted' | Question;
  /** As of the last look: `RedisFacts.era` and `evictions`, and when the key or one of its fields would expire. */
  era?: string;
  evictions?: number;
  expiresAt?: number;
  /** Columns for which it had no field. */
  lacks?: string[];
  /** The numbers that started again, by column, as last seen. */
  counts?: Record<string, string>;
  /** They may instead be from a snapshot, or not be counts at all, so only a person may say what to do. */
  isUnclear?: boolean;
  /** When it was removed or deleted. */
  at?: number;
}

/** Redis, just after the key was read. */
export interface RedisFacts {
  /** It changes with each restart, failover and flush. */
  era: string | undefined;
  /** What such a reset left, until a pass has seen every key. */
  reset?: 'empty' | 'olderData';
  evictions: number;
  /** Keys without an expiry can be evicted too. */
  evictsAnyKey: boolean;
  now: number;
}

/** A number that both the key and its row hold. The row's is not zero. */
export interface Count {
  column: string;
  value: string;
  /** It falls short of the row's: for a negative number, on the way down from zero. */
  isLower: boolean;
}

export interface RuleInput {
  note: KeyNote | undefined;
  /** The events since the note was made. */
  causes: ChangeCauses;
  /** Those are all that there were. */
  heardAll: boolean;
  redis: RedisFacts;
  hasRow: boolean;
}

export interface KeyEvidence extends RuleInput {
  counts: Count[];
  /** Columns for which it has no field. */
  lacks: string[];
}

export type KeyRules = Pick<MappingSettings, 'onRestart' | 'counters' | 'layout'> & { deletes: boolean };

export type KeyVerdict =
  /** `isGuess`: only a setting or a person's word says that the key is right. */
  | { act: 'save'; isGuess?: true }
  | { act: 'add'; columns: string[] }
  | { act: 'ask'; question: 'restarted'; columns: string[]; isUnclear: boolean }
  | { act: 'ask'; question: 'returned' };

const SAVE: KeyVerdict = { act: 'save' };

const hasExpired = ({ expiresAt = Infinity }: KeyNote, { now }: RedisFacts) => expiresAt <= now;

const mayBeEvicted = (note: KeyNote, { evictions, evictsAnyKey }: RedisFacts) =>
  note.evictions !== evictions && (evictsAnyKey || note.expiresAt !== undefined);

/** Whether Redis cannot have lost the key by itself since the note was made. */
const wasKept = (note: KeyNote, redis: RedisFacts): boolean =>
  note.era === redis.era && !hasExpired(note, redis) && !mayBeEvicted(note, redis);

function descendsFromRow({ note, causes, heardAll, redis, lacks }: KeyEvidence): boolean {
  if (note?.state !== 'saved' || note.era !== redis.era || causes & (GONE | FIELD_DROPPED)) return false;
  // A key that was removed unheard, and made anew by an increment, has lost its other fields.
  return heardAll || (wasKept(note, redis) && lacks.every((column) => note.lacks?.includes(column)));
}

/** Events name no field, so one increment among a hash's writes may be of any. A string is assigned whole. */
const isAssigned = ({ causes, heardAll }: RuleInput, { layout = 'hash' }: KeyRules) =>
  (causes & ASSIGNED) !== 0 && (heardAll || (causes & GONE) !== 0) && (layout !== 'hash' || !(causes & INCREMENTED));

/** The numbers that have started again since the key was last looked at, and whether they may not have. */
function newRestarts(evidence: KeyEvidence, rules: KeyRules): { counts: Count[]; isUnclear: boolean } {
  const { note, causes, heardAll, redis } = evidence;
  const descends = descendsFromRow(evidence);
  const isNew = ({ column, isLower }: Count) =>
    !descends || note?.lacks?.includes(column) || (rules.counters === 'total' && isLower);
  const fresh = evidence.counts.filter(isNew);
  const lowered = fresh.filter(({ isLower }) => isLower);

  const wasAbsent = causes & GONE || (heardAll && !(causes & FIELD_DROPPED));
  const isOnlyIncremented = (causes & (INCREMENTED | ASSIGNED)) === INCREMENTED;
  if (wasAbsent && isOnlyIncremented) return { counts: fresh, isUnclear: false };
  if (wasAbsent && !descends && causes & INCREMENTED_FIRST && lowered.length === 0) {
    return { counts: fresh, isUnclear: fresh.length > 1 };
  }
  return { counts: lowered, isUnclear: redis.reset === 'olderData' };
}

/**
 * What to do with a key that is there. `INCR` on a key that Redis has lost starts from zero, so a key replaces a number
 * in its row only if it descends from that row, was assigned outright, or neither began with an increment nor is lower.
 */
export function judgeKey(evidence: KeyEvidence, rules: KeyRules): KeyVerdict {
  const { note, causes, redis, hasRow } = evidence;
  const state = causes & GONE ? undefined : note?.state;
  if (!hasRow) {
    const isBack = state === 'returned' || (state === 'deleted' && redis.reset === 'olderData');
    return isBack && !(causes & ASSIGNED) ? { act: 'ask', question: 'returned' } : SAVE;
  }
  // Its row would have been deleted and made anew, had the key come back a little later.
  if (rules.deletes && !(causes & DROPPED) && (causes & (DELETED | REMOVED) || note?.state === 'removed')) return SAVE;

  const noted = state === 'restarted' || state === 'adding' ? note?.counts : undefined;
  const known = evidence.counts.filter(({ column }) => noted?.[column] !== undefined);
  if (state === 'adding') {
    const columns = known.filter(({ isLower }) => isLower).map(({ column }) => column);
    return columns.length > 0 ? { act: 'add', columns } : SAVE;
  }
  if (isAssigned(evidence, rules) && known.every(({ column, value }) => value !== noted?.[column])) return SAVE;

  const { counts, isUnclear } = newRestarts(evidence, rules);
  const columns = [...new Set([...known, ...counts].map(({ column }) => column))];
  if (columns.length === 0) return SAVE;
  const needsPerson = known.length > 0 ? Boolean(note?.isUnclear) : isUnclear;
  if (rules.onRestart === 'add' && !needsPerson) return { act: 'add', columns };
  if (rules.onRestart === 'save' && redis.reset !== 'olderData') return { act: 'save', isGuess: true };
  return { act: 'ask', question: 'restarted', columns, isUnclear: needsPerson };
}

export type AbsenceVerdict =
  /** The application removed it at that time. */
  | { act: 'wait' | 'delete'; removedAt: number }
  | { act: 'ask'; question: 'keyLost' | 'writeLost' }
  /** What becomes of its note. */
  | { act: 'keep' | 'forget' | 'noteDeleted' };

/** What to do about a key that is absent. `keysExpire`: some of the mapping's keys are known to have an expiry. */
export function judgeAbsence(
  { note, causes, redis, hasRow }: RuleInput,
  { deletes }: KeyRules,
  keysExpire: boolean,
): AbsenceVerdict {
  const { state, at = 0 } = note ?? {};
  const isRepeat =
    !(causes & DELETED) && (state === 'removed' || (state === 'deleted' && redis.now - at < STAMP_REPEATS_MS));
  const isRemoved = (causes & REMOVED && !isRepeat) || (state === 'removed' && !(causes & DROPPED));
  if (deletes && hasRow && isRemoved) {
    const removedAt = isRepeat ? at : redis.now;
    return { act: Math.abs(redis.now - removedAt) < DELETE_AFTER_MS ? 'wait' : 'delete', removedAt };
  }

  const wasThere = note?.era !== undefined;
  const mayHaveExpired = wasThere ? hasExpired(note, redis) || mayBeEvicted(note, redis) : keysExpire && !deletes;
  const isWriteLost = causes & UNSAVED && (causes & GONE ? causes & EXPIRED : mayHaveExpired);
  if (isWriteLost || (state === 'writeLost' && !(causes & GONE))) return { act: 'ask', question: 'writeLost' };
  if (state === 'deleted' || (!note && !(causes & GONE))) return { act: 'keep' };
  if (!hasRow) return { act: causes & EXPIRED || (note && hasExpired(note, redis)) ? 'forget' : 'noteDeleted' };
  if (!note || !deletes || causes & GONE || hasExpired(note, redis) || redis.reset === 'empty')
    return { act: 'forget' };
  // Unless a pass found it missing, the feed has yet to say why it went.
  return state === 'keyLost' || causes & MISSING ? { act: 'ask', question: 'keyLost' } : { act: 'keep' };
}

/**
 * The columns whose fields the application removed. An event does not say which field `HDEL` took: it is one that is
 * absent now and was there at the last look, so a key that was never seen has none.
 */
export function clearedColumns({ note, causes, lacks, hasRow }: KeyEvidence, { deletes }: KeyRules): string[] {
  const wasSeen = note?.state === 'saved' || note?.state === 'removed';
  if (!deletes || !hasRow || !wasSeen || (causes & (CLEARED | DROPPED | FIELD_DROPPED)) !== CLEARED) return [];
  return note.lacks ? lacks.filter((column) => !note.lacks?.includes(column)) : [];
}

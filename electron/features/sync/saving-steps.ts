import type { Answer, Choice, Question } from '../../../shared/engines.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import { ASSIGNED, type ChangeCauses, CLEARED, GONE, INCREMENTED, mergeCauses, REMOVED, UNSAVED } from './causes.ts';
import { additionOf } from './counts.ts';
import type { Result } from './destination.ts';
import {
  clearedColumns,
  DELETE_AFTER_MS,
  judgeAbsence,
  judgeKey,
  type KeyEvidence,
  type KeyNote,
  type KeyRules,
  type KeyVerdict,
} from './key-rules.ts';

/** All that is known of one record. */
export interface RecordFacts extends KeyEvidence {
  comparison: Comparison;
  /** Events that were reported after the batch was taken. They may have happened before the read or after it. */
  later: ChangeCauses;
  expiresAt: number | undefined;
  answer: Answer | undefined;
  /** A person has released a pass whose preview showed this record. */
  isReleased: boolean;
}

/** What a saving engine does about one record. */
export interface SavingStep {
  /** Saved before anything else is written. */
  note: KeyNote | undefined;
  /** The events that the note does not account for. They come round again if the record does. */
  causes: ChangeCauses;
  /** To make in Redis, before the record is read again and saved. */
  addition?: GuardedChange;
  /** How its row is written. `noteAfter` replaces the note once it is. */
  write?: { removes: boolean; clears: string[]; isRecorded: boolean; noteAfter?: KeyNote };
  /** Without a write. */
  result?: Result;
}

const REASONS = {
  returned: msg('sync.rowDeleted'),
  keyLost: msg('sync.keyRemovedUnheard'),
  writeLost: msg('sync.keyGoneBeforeSave'),
};

const restartReason = (columns: string[]) => msg('sync.countMayHaveRestarted', { columns: columns.join(', ') });

const asking = (question: Question, failure: Message, choices: Choice[]): Result => ({
  failure,
  asks: { question, choices },
});

/** The note of a key that descends from its row. */
export const savedNote = ({ redis: { era, evictions }, expiresAt, lacks }: RecordFacts): KeyNote => ({
  state: 'saved',
  era,
  evictions,
  expiresAt,
  lacks,
});

function stepForAbsent(reading: RecordFacts, rules: KeyRules, keysExpire: boolean): SavingStep {
  const { note, causes, later, redis, answer, isReleased } = reading;
  const deleted: KeyNote = { state: 'deleted', at: redis.now };
  if (later & ~REMOVED) return { note, causes, result: { again: true } };
  const verdict = judgeAbsence(reading, rules, keysExpire);
  switch (verdict.act) {
    case 'wait':
    case 'delete': {
      const removed: KeyNote = { state: 'removed', at: verdict.removedAt, lacks: note?.lacks };
      const step = { note: removed, causes: causes & CLEARED };
      return verdict.act === 'wait' && !isReleased
        ? { ...step, result: { again: true, waitsUntil: verdict.removedAt + DELETE_AFTER_MS } }
        : { ...step, write: { removes: true, clears: [], isRecorded: true, noteAfter: deleted } };
    }
    case 'ask': {
      const { question } = verdict;
      if (answer === 'dismiss' && note?.state === question) return { note: undefined, causes: 0 };
      const choices: Choice[] = question === 'keyLost' ? ['deleteRow', 'dismiss'] : ['dismiss'];
      return { note: { state: question }, causes: 0, result: asking(question, REASONS[question], choices) };
    }
    default:
      return { note: { keep: note, forget: undefined, noteDeleted: deleted }[verdict.act], causes: 0 };
  }
}

/** A person's word, where it is about this very key, overrules a verdict. */
function overruled(verdict: KeyVerdict, { note, causes, redis, answer, isReleased }: RecordFacts): KeyVerdict {
  if (verdict.act === 'save') return verdict;
  const isAsked = (note?.state === 'restarted' || note?.state === 'returned') && !(causes & GONE);
  if (isAsked ? answer === 'save' : isReleased && !('question' in verdict && verdict.question === 'returned')) {
    return !isAsked || note.era === redis.era ? { act: 'save', isGuess: true } : verdict;
  }
  const isAdded = isAsked && answer === 'add' && note.era === redis.era;
  return isAdded && 'columns' in verdict ? { act: 'add', columns: verdict.columns } : verdict;
}

function stepForPresent(mapping: Mapping, reading: RecordFacts, rules: KeyRules): SavingStep {
  const { comparison, note, causes, later, counts, heardAll } = reading;
  const all = { ...reading, causes: later ? mergeCauses(causes, later) : causes };
  const verdict = overruled(judgeKey(all, rules), all);
  const saved = savedNote(reading);

  if (verdict.act === 'save') {
    // An event that may have come after the read can forbid a removal, but never allow one.
    const absent = clearedColumns(all, rules);
    const clears = causes & CLEARED ? absent : [];
    const writes = verdict.isGuess ? 0 : all.causes & (INCREMENTED | ASSIGNED);
    const isRecorded = clears.length > 0 || (!(heardAll && writes) && counts.some(({ isLower }) => isLower));
    return {
      note: { ...saved, lacks: reading.lacks.filter((column) => !absent.includes(column)) },
      causes: UNSAVED | writes | (clears.length > 0 ? CLEARED : 0),
      write: { removes: false, clears, isRecorded, noteAfter: clears.length > 0 ? saved : undefined },
    };
  }
  // The key that was read may be the one before, or the same events would be acted on twice.
  if (later & GONE) return { note, causes, result: { again: true } };
  if (!('columns' in verdict)) {
    const result = asking('returned', REASONS.returned, ['save', 'keepSql']);
    return { note: { state: 'returned', era: saved.era }, causes: 0, result };
  }

  const { columns } = verdict;
  const restarted = counts.filter(({ column }) => columns.includes(column));
  const noted = { ...saved, counts: Object.fromEntries(restarted.map(({ column, value }) => [column, value])) };
  const addition = additionOf(mapping, comparison, columns);
  if (verdict.act === 'add' && addition) {
    const write = { removes: false, clears: [], isRecorded: !heardAll };
    return { note: { ...noted, state: 'adding' }, causes: 0, addition, write };
  }
  const maySave = rules.counters !== 'total' || !restarted.some(({ isLower }) => isLower);
  const choices: Choice[] = [
    ...(addition ? (['add'] as const) : []),
    ...(maySave ? (['save'] as const) : []),
    'keepSql',
  ];
  return {
    note: { ...noted, state: 'restarted', isUnclear: verdict.act === 'ask' && verdict.isUnclear },
    causes: UNSAVED,
    result: asking('restarted', restartReason(columns), choices),
  };
}

/** Turns the verdict on a record into what is noted and written. It touches no server. */
export function stepFor(mapping: Mapping, reading: RecordFacts, rules: KeyRules, keysExpire: boolean): SavingStep {
  const { comparison, note, causes } = reading;
  if (comparison.status === 'unreadable' || comparison.status === 'skipped') {
    const write = { removes: false, clears: [], isRecorded: false };
    return { note: causes & GONE || note?.state === 'removed' ? undefined : note, causes: 0, write };
  }
  return comparison.stored === null
    ? stepForAbsent(reading, rules, keysExpire)
    : stepForPresent(mapping, reading, rules);
}

import type { Cause } from './findings.ts';
import type { Doubt } from './watch.ts';

/** Verdicts in English, for the window's catalogue and the command line alike. */
export const VERDICT_WORDS = {
  causes: {
    'never-invalidated': {
      name: 'Never invalidated',
      title: 'the key was never invalidated',
      sentence: 'The row changed, and afterwards the key was neither evicted nor given the new value.',
      fix: 'Evict the key after the commit in every path that writes this row, or let the binlog or wal feed do it.',
    },
    'evicted-before-commit': {
      name: 'Evicted before commit',
      title: 'the key was evicted too early',
      sentence: 'The key was evicted before the commit, then refilled with the value that the row still had.',
      fix: 'Move the eviction to after the commit.',
    },
    'old-value-written-back': {
      name: 'Old value written back',
      title: 'an old value was written back',
      sentence: 'After the row changed, the key was written with a value that the row had before.',
      fix: 'Evict again after a delay, refill from the primary, or write only if the version is newer.',
    },
    'row-not-written': {
      name: 'Row not written',
      title: 'the row was never written',
      sentence:
        'Redis was given a value that the row never had, and the row was not written: as after a rollback, or while a save is pending.',
      fix: 'Write to Redis only after the commit. If Redis is meant to come first, check what saves it.',
    },
    'row-deleted': {
      name: 'Row deleted',
      title: 'the row was deleted',
      sentence: 'The row was deleted and the key was left.',
      fix: 'Evict the key after the delete commits, or let the binlog or wal feed do it.',
    },
    unknown: {
      name: 'Cause unknown',
      title: 'the evidence does not decide',
      sentence: 'What was heard fits no single cause.',
      fix: 'Repair the record and keep watching: its next time may be clearer.',
    },
  } satisfies Record<Cause, Record<'name' | 'title' | 'sentence' | 'fix', string>>,
  doubts: {
    close: 'The deciding events came too close together to tell their order.',
    keys: 'Key events were not heard for part of the time that matters.',
    rows: 'Row changes were not heard for part of the time that matters.',
    earlier: 'It may have been stale before the first event that was heard.',
    member: 'Its key holds many records, and Redis does not say which one a write touched.',
    field: 'The hash was written after the row changed, and Redis does not say which field.',
    value: 'The value in Redis could not be matched with what the row held before.',
    eviction: 'The eviction before the commit may have belonged to another write.',
    save: 'The row change may have been an edit in SQL, or the save of an earlier write to Redis.',
    partial: 'The key was made anew without some of its fields, as when one field is written after an eviction.',
    uncached:
      'The key was filled shortly before the commit, and Redis does not report an eviction of a key that is absent.',
    spelling:
      'Redis holds a value that the row never had, which may be the row’s own value converted wrongly, as in another time zone.',
    other: 'What was heard fits none of the known causes.',
  } satisfies Record<Doubt, string>,
  healing: {
    heals: 'Expiry heals it in {{ttl}}.',
    never: 'The key has no expiry, so it will not heal by itself.',
    loses: 'The key expires in {{ttl}}, and whatever is unsaved is then lost.',
    stays: 'The key has no expiry, so it waits for a save.',
  },
};

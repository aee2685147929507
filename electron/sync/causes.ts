import type { Cause } from './feed.ts';

/** What a run of events on one record adds up to, as a sum of the flags below. */
export type Causes = number;

/** The latest event was an explicit removal of the record. */
export const REMOVED = 1;
/** Fields that are now absent may have been removed on purpose. */
export const CLEARED = 2;
export const LAPSED = 4;
export const FIELD_LAPSED = 8;
export const INCREMENTED = 16;
/** A value was given outright, since the key last lapsed. */
export const ASSIGNED = 32;

export const CAUSES: Record<Cause, Causes> = {
  written: 0,
  incremented: INCREMENTED,
  assigned: ASSIGNED,
  removed: REMOVED | CLEARED,
  fieldRemoved: CLEARED,
  stamped: REMOVED,
  lapsed: LAPSED,
  fieldLapsed: FIELD_LAPSED,
};

/** Any later event ends a removal, since the key was there again, and a lapse takes what was assigned. The rest add up. */
export const mergeCauses = (earlier: Causes, later: Causes): Causes =>
  (earlier & ~REMOVED & ~(later & LAPSED ? ASSIGNED : 0)) | later;

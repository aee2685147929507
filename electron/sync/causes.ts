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

export const CAUSES: Record<Cause, Causes> = {
  written: 0,
  incremented: INCREMENTED,
  removed: REMOVED | CLEARED,
  fieldRemoved: CLEARED,
  stamped: REMOVED,
  lapsed: LAPSED,
  fieldLapsed: FIELD_LAPSED,
};

/** Any later event ends a removal: the key was there again. The other flags accumulate. */
export const mergeCauses = (earlier: Causes, later: Causes): Causes => (earlier & ~REMOVED) | later;

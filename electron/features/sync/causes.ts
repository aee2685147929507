import type { ChangeCause } from './feed.ts';

/** What a run of events on one record adds up to, as a sum of the flags below. Parked records store it. */
export type ChangeCauses = number;

/** The latest event was the application's removal of the record. */
export const REMOVED = 1;
/** Fields that are now absent may have been removed on purpose. */
export const CLEARED = 2;
/** The key went, or a field did, and the application had not asked for that. */
export const DROPPED = 4;
export const FIELD_DROPPED = 8;
/** How it was written since it was last gone. */
export const INCREMENTED = 16;
export const ASSIGNED = 32;
export const INCREMENTED_FIRST = 64;
/** The application was heard to remove it, whatever came after. */
export const DELETED = 128;
/** Redis was heard to expire or evict it. */
export const EXPIRED = 256;
/** It had a write that may not be saved yet. */
export const UNSAVED = 512;
/** A full pass did not find the key, which the engine has a note of. */
export const MISSING = 1024;

export const GONE = DROPPED | DELETED;
export const WRITES = INCREMENTED | ASSIGNED | INCREMENTED_FIRST;

export const CAUSES: Record<ChangeCause, ChangeCauses> = {
  written: 0,
  incremented: INCREMENTED | INCREMENTED_FIRST | UNSAVED,
  assigned: ASSIGNED | UNSAVED,
  removed: REMOVED | CLEARED | DELETED,
  fieldRemoved: CLEARED,
  stampedWrite: UNSAVED,
  stampedRemoval: REMOVED,
  expired: DROPPED | EXPIRED,
  dropped: DROPPED,
  fieldDropped: FIELD_DROPPED,
};

/** Any later event ends a removal, since the key was there again, and a key that goes takes its writes along. */
export function mergeCauses(earlier: ChangeCauses, later: ChangeCauses): ChangeCauses {
  const kept = earlier & ~REMOVED & ~(later & GONE ? WRITES : 0) & ~(later & DELETED ? UNSAVED | EXPIRED : 0);
  return kept | (kept & WRITES ? later & ~INCREMENTED_FIRST : later);
}

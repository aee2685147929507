import type { Problem } from '../../../shared/changes.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Change } from '../history/change.ts';

/** What may be done to bring one side into line with the other. */
export interface Policy {
  to: Side;
  /** Make a record or row that is missing. */
  creates: boolean;
  /** Remove a record or row that has no counterpart. */
  removes: boolean;
  /** To Redis: remove a stale record, where nothing is lost by that, rather than rewrite it. */
  evictsStale: boolean;
  /** To SQL: whether a column may be set to NULL because its field is gone. */
  clears(column: string): boolean;
}

/** A record may get both: the fields that can be saved are, and the rest is reported. */
export interface Planned {
  change?: Change;
  problem?: Problem;
}

/** Repair from the side that is the truth. `deletes` allows SQL data to be removed. */
export function reconcilePolicy({ settings }: Mapping, deletes = false): Policy {
  const isFull = settings.coverage === 'full';
  if (settings.truth === 'sql')
    return { to: 'redis', creates: isFull, removes: true, evictsStale: !isFull, clears: () => false };
  return { to: 'sql', creates: true, removes: deletes && isFull, evictsStale: false, clears: () => deletes };
}

export const copyPolicy = (to: Side): Policy => ({
  to,
  creates: true,
  removes: false,
  evictsStale: false,
  clears: () => false,
});

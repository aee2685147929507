import { type RecordRef, refId } from '../../shared/findings.ts';
import type { Comparison } from '../compare/comparison.ts';
import { RefSet } from '../compare/ref-set.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { type Causes, CLEARED, FIELD_LAPSED, LAPSED, REMOVED } from './causes.ts';

const MOST_RECORDS = 200_000;

/** The columns that have a value and no field. A new row takes defaults for all that its record lacks. */
export function absentColumns({ bindings }: Mapping, { row, opened, differences }: Comparison): string[] {
  const lacking = opened ? (row ? differences : bindings.all).filter((binding) => !opened.slots.has(binding)) : [];
  return lacking.map(({ column }) => column.name);
}

/**
 * For each record, its absent columns as last seen. A notification does not say which field `HDEL` removed: it is one
 * that is absent now and was not before, so a record that was never seen has none. Past a bound, a column that any
 * further record lacks counts as absent in all. Both err towards keeping data.
 */
export class Absences {
  readonly #mapping: Mapping;
  readonly #seen = new RefSet();
  readonly #byRecord = new Map<string, string[]>();
  readonly #everywhere = new Set<string>();

  constructor(mapping: Mapping) {
    this.#mapping = mapping;
  }

  /** Takes a first look at those records of a pass that were not seen yet. */
  meet(comparisons: Comparison[]): void {
    for (const comparison of comparisons) if (!this.#seen.has(comparison.ref)) this.removedFrom(comparison, 0, 0);
  }

  /**
   * Takes note of a record, and gives the columns whose fields were removed from it on purpose. `later` may have
   * happened before the read or after it, so it can forbid a removal but never allow one.
   */
  removedFrom(comparison: Comparison, causes: Causes, later: Causes): string[] {
    const { ref, row, status, stored } = comparison;
    // A removed key may be back before its row is deleted.
    if (stored === null && !(row && causes & REMOVED)) this.forget(ref);
    if (stored === null || status === 'unreadable') return [];
    const absent = absentColumns(this.#mapping, comparison);
    const mayBeCleared = row !== null && ((causes | later) & (CLEARED | LAPSED | FIELD_LAPSED)) === CLEARED;
    const fresh = mayBeCleared && this.#seen.has(ref) ? this.#fresh(ref, absent) : [];
    this.#note(
      ref,
      absent.filter((column) => !fresh.includes(column)),
    );
    this.#seen.add(ref);
    return causes & CLEARED ? fresh : [];
  }

  forget(ref: RecordRef): void {
    this.#seen.delete(ref);
    this.#byRecord.delete(refId(ref));
  }

  #fresh(ref: RecordRef, absent: string[]): string[] {
    const known = this.#byRecord.get(refId(ref));
    return absent.filter((column) => !known?.includes(column) && !this.#everywhere.has(column));
  }

  #note(ref: RecordRef, absent: string[]): void {
    const id = refId(ref);
    if (absent.length === 0) this.#byRecord.delete(id);
    else if (this.#byRecord.size < MOST_RECORDS || this.#byRecord.has(id)) this.#byRecord.set(id, absent);
    else for (const column of absent) this.#everywhere.add(column);
  }
}

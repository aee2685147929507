import { type RecordRef, refId } from '../../shared/findings.ts';

const MOST_RECORDS = 200_000;

/**
 * For each record, the columns that have a value but no field, as last seen. A notification does not say which field
 * `HDEL` removed: it is one that is absent now and was not before. Past a bound, a column that any further record lacks
 * counts as absent in all, which errs towards keeping data.
 */
export class Absences {
  readonly #byRecord = new Map<string, string[]>();
  readonly #everywhere = new Set<string>();

  /** Those of `absent` that were not absent before. */
  fresh(ref: RecordRef, absent: string[]): string[] {
    const known = absent.length > 0 ? this.#byRecord.get(refId(ref)) : undefined;
    return absent.filter((column) => !known?.includes(column) && !this.#everywhere.has(column));
  }

  note(ref: RecordRef, absent: string[]): void {
    const id = refId(ref);
    if (absent.length === 0) this.#byRecord.delete(id);
    else if (this.#byRecord.size < MOST_RECORDS || this.#byRecord.has(id)) this.#byRecord.set(id, absent);
    else for (const column of absent) this.#everywhere.add(column);
  }
}

import { type RecordRef, refId } from '../../shared/findings.ts';
import type { StateRows } from '../sql/engine-state.ts';
import { digestOf, pack } from './state-store.ts';

export interface Sighting {
  ref: RecordRef;
  /** It has a row, and its key is absent, lacks a field that the row has a value for, or is counting up from nothing. */
  isIncomplete: boolean;
  /** It expired or was evicted since it was last looked at. */
  lapsed: boolean;
}

const NOTHING = pack({});

const idOf = (ref: RecordRef) => digestOf(refId(ref));

/** The rows whose keys expired or were evicted, until each key is whole again. It is kept in SQL, across restarts. */
export class Lapses {
  readonly #rows: StateRows;
  #hasAny: boolean;

  constructor(rows: StateRows, hasAny: boolean) {
    this.#rows = rows;
    this.#hasAny = hasAny;
  }

  static async open(rows: StateRows): Promise<Lapses> {
    return new Lapses(rows, (await rows.page('', 1)).length > 0);
  }

  /** Those of `records` that are noted as lapsed. */
  async among<Record extends { ref: RecordRef }>(records: Record[]): Promise<Record[]> {
    if (!this.#hasAny) return [];
    const known = await this.#rows.among(records.map(({ ref }) => idOf(ref)));
    return known.size > 0 ? records.filter(({ ref }) => known.has(idOf(ref))) : [];
  }

  /** Takes note of these records, and says for each whether it has lapsed and is not yet whole. */
  async review(sightings: Sighting[]): Promise<boolean[]> {
    this.#hasAny ||= sightings.some(({ lapsed, isIncomplete }) => lapsed && isIncomplete);
    if (!this.#hasAny) return sightings.map(() => false);
    const named = sightings.map((sighting) => ({ ...sighting, id: idOf(sighting.ref) }));
    const known = await this.#rows.among(named.map(({ id }) => id));
    const added = named.filter(({ id, lapsed, isIncomplete }) => lapsed && isIncomplete && !known.has(id));
    await this.#rows.put(added.map(({ id }) => [id, NOTHING]));
    await this.#rows.remove(named.filter(({ id, isIncomplete }) => !isIncomplete && known.has(id)).map(({ id }) => id));
    return named.map(({ id, lapsed, isIncomplete }) => isIncomplete && (lapsed || known.has(id)));
  }
}

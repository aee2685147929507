import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import type { Zone } from '../../../model/mapping/zone.ts';

/** The column's highest value, and the server's clock in epoch seconds, read together. */
export interface HighWater {
  highest: Bytes | null;
  at: number;
}

export interface CursorState {
  seen: HighWater;
  /** For a counter: its highest value at least one overlap before `seen`. */
  earlier: Bytes | null;
}

/** How a column tells the time, in seconds on its own scale. */
interface Clock {
  read(cell: Bytes): number;
  spell(seconds: number): string;
  /** What it would hold at an instant. */
  at(epochSeconds: number): number;
  /** For how long it may go on holding one value. */
  step: number;
}

const EPOCH_UNITS: Record<number, number> = { 10: 1, 13: 1e3, 16: 1e6 };

const epochClock = (perSecond: number): Clock => ({
  read: (cell) => Number(cell) / perSecond,
  spell: (seconds) => String(Math.floor(seconds) * perSecond),
  at: (seconds) => seconds,
  step: 1,
});

/** Undefined for a counter. A whole number is a time if it has the digits of epoch seconds, ms or µs. */
function clockOf(column: ColumnInfo, zone: Zone, highest: Bytes): Clock | undefined {
  const kind = kindOf(column);
  if (kind === 'timestamp') return epochClock(1);
  if (kind === 'integer') {
    const perSecond = column.autoIncrement ? undefined : EPOCH_UNITS[highest.length];
    return perSecond ? epochClock(perSecond) : undefined;
  }
  const length = kind === 'date' ? 10 : 19;
  return {
    read: (cell) => Date.parse(`${cell.slice(0, 19)}Z`) / 1000 || 0,
    spell: (seconds) => new Date(seconds * 1000).toISOString().slice(0, length).replace('T', ' '),
    at: (seconds) => zone.toWall(seconds),
    step: kind === 'date' ? 86_400 : 1,
  };
}

/**
 * Where each poll starts. A row may be committed after rows with higher values, so a poll goes back: for a time, by the
 * overlap from the highest value seen; for a counter, to the highest value of an overlap ago. The clock caps it, so
 * neither a row dated in the future nor clocks that go back carry it past rows that are still to come.
 */
export class PollCursor {
  state: CursorState;
  readonly #column: ColumnInfo;
  readonly #zone: Zone;
  readonly #overlap: number;
  /** When the highest value was last seen to change. The clock that fills the column may be behind the server's. */
  #risenAt = 0;

  constructor(column: ColumnInfo, zone: Zone, overlapMs: number, state: CursorState) {
    this.#column = column;
    this.#zone = zone;
    this.#overlap = overlapMs / 1000;
    this.state = state;
  }

  /** The lowest value to read, or null for every row. */
  from(now: number): Bytes | null {
    const { seen, earlier } = this.state;
    const clock = this.#clock();
    if (!clock || seen.highest === null) return earlier;
    const newest = Math.min(clock.read(seen.highest), clock.at(seen.at), clock.at(now));
    return utf8(clock.spell(Math.max(1, newest - this.#overlap)));
  }

  /** To be called when everything from `from` on has been read, with a high-water mark taken before that began. */
  advance(highWater: HighWater): void {
    const { seen } = this.state;
    if (highWater.highest !== seen.highest) this.#risenAt = highWater.at;
    if (this.#clock()) this.state = { seen: highWater, earlier: null };
    else if (highWater.at - seen.at > this.#overlap) this.state = { seen: highWater, earlier: seen.highest };
  }

  /** Whether the last poll came a whole overlap after the newest row, and no newer one has come since: nothing is new. */
  isSettled({ highest }: HighWater): boolean {
    const { seen, earlier } = this.state;
    if (highest !== seen.highest) return false;
    const clock = this.#clock();
    if (!clock || highest === null) return earlier === highest;
    return (
      clock.at(seen.at) > clock.read(highest) + this.#overlap + clock.step &&
      seen.at - this.#risenAt > this.#overlap + 1
    );
  }

  #clock(): Clock | undefined {
    const { highest } = this.state.seen;
    return highest === null ? undefined : clockOf(this.#column, this.#zone, highest);
  }
}

import { Info, type Zone as LuxonZone } from 'luxon';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';

export const DAY = 86_400;
const CACHED_DAYS = 100_000;

/** A time zone. Times are seconds since 1970: an instant, or a wall-clock reading counted as if it were UTC. */
export class Zone {
  readonly name: string;
  readonly #zone: LuxonZone;
  readonly #offsetAtMidnight = new Map<number, number>();

  constructor(name: string) {
    this.#zone = Info.normalizeZone(name);
    if (!this.#zone.isValid || this.#zone.type === 'system') {
      throw new KeyrowError('invalid', msg('mapping.notTimeZone', { name }));
    }
    this.name = name;
  }

  /** Seconds ahead of UTC. Asking `Intl` is slow, so it is asked once a day, except on days when the clocks change. */
  offsetAt(instant: number): number {
    const day = Math.floor(instant / DAY);
    const offset = this.#offsetOn(day);
    return offset === this.#offsetOn(day + 1) ? offset : this.#lookUp(instant);
  }

  toWall(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /** A reading that occurs twice is its first occurrence; one that the clocks skip moves forward with them. */
  toInstant(wall: number): number {
    const early = wall - this.offsetAt(wall - DAY);
    if (this.toWall(early) === wall) return early;
    const late = wall - this.offsetAt(wall + DAY);
    return this.toWall(late) === wall ? late : early;
  }

  #offsetOn(day: number): number {
    let offset = this.#offsetAtMidnight.get(day);
    if (offset === undefined) {
      if (this.#offsetAtMidnight.size >= CACHED_DAYS) this.#offsetAtMidnight.clear();
      offset = this.#lookUp(day * DAY);
      this.#offsetAtMidnight.set(day, offset);
    }
    return offset;
  }

  #lookUp(instant: number): number {
    return Math.round(this.#zone.offset(instant * 1000) * 60);
  }
}

/** Every zone, with the likeliest first: UTC, this machine's, then large cities. */
export const zoneNames = (): string[] => [
  ...new Set([
    'UTC',
    Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...['Seoul', 'Shanghai', 'Kolkata', 'Bangkok', 'Dubai'].map((city) => `Asia/${city}`),
    ...['London', 'Berlin', 'Helsinki', 'Moscow'].map((city) => `Europe/${city}`),
    ...['New_York', 'Chicago', 'Denver', 'Los_Angeles', 'Sao_Paulo'].map((city) => `America/${city}`),
    'Australia/Sydney',
    ...Intl.supportedValuesOf('timeZone'),
  ]),
];

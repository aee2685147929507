import type { Bytes } from '../../../shared/bytes.ts';
import type { Cause, DriftPatterns, Finding } from '../../../shared/findings.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import type { RedisValue } from '../../model/mapping/held.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { cellMoment, wallOf } from '../../model/mapping/types/dates.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import { parseMoment, secondsOf } from '../../model/mapping/types/moment.ts';
import { Zone, zoneNames } from '../../model/mapping/zone.ts';
import type { Comparison } from './comparison.ts';

const SAMPLES_PER_OFFSET = 8;
/** One offset, or two where the clocks change in summer. */
const MAX_OFFSETS = 2;

interface Shifts {
  /** Differences by their size in minutes. */
  samples: Map<number, { held: RedisValue; cell: Bytes }[]>;
  /** The zone that explains them: null if none does, absent until it is looked for. */
  zone?: string | null;
}

const mostFirst = <Name>(counts: Map<Name, number>) =>
  [...counts].filter(([, count]) => count > 0).sort(([, a], [, b]) => b - a);

/** Tallies what the drift of one mapping has in common. */
export class Patterns {
  readonly #mapping: Mapping;
  readonly #byColumn = new Map<string, number>();
  readonly #byCause = new Map<Cause, number>();
  /** Null once a column has a difference that no zone could explain. */
  readonly #shifts = new Map<Binding, Shifts | null>();
  #neverExpire = 0;

  constructor(mapping: Mapping) {
    this.#mapping = mapping;
  }

  /** `step` is -1 for a finding that no longer holds. */
  count({ status, fields, ttlMs, cause }: Finding, step: 1 | -1): void {
    if (cause) this.#byCause.set(cause, (this.#byCause.get(cause) ?? 0) + step);
    if (status !== 'different' && status !== 'onlyRedis') return;
    if (ttlMs === null && this.#mapping.settings.truth !== 'redis') this.#neverExpire += step;
    for (const column of new Set(fields.map((field) => field.column)))
      this.#byColumn.set(column, (this.#byColumn.get(column) ?? 0) + step);
  }

  noteTimes({ differences, opened, row }: Comparison): void {
    for (const binding of differences) {
      const shifts = this.#shifts.get(binding);
      if (shifts === null || !['datetime', 'timestamp', 'date'].includes(binding.kind)) continue;
      const [held, cell] = [opened?.slots.get(binding)?.held, row?.[binding.position]];
      const minutes = held && cell ? this.#shiftOf(held, cell) : undefined;
      const samples: Shifts['samples'] = shifts?.samples ?? new Map();
      if (!held || !cell || !minutes || (!samples.has(minutes) && samples.size === MAX_OFFSETS))
        this.#shifts.set(binding, null);
      else if ((samples.get(minutes)?.length ?? 0) < SAMPLES_PER_OFFSET) {
        this.#shifts.set(binding, { samples: samples.set(minutes, [...(samples.get(minutes) ?? []), { held, cell }]) });
      }
    }
  }

  get summary(): DriftPatterns {
    const byColumn = mostFirst(this.#byColumn).map(([column, count]) => ({ column, count }));
    const byCause = mostFirst(this.#byCause).map(([cause, count]) => ({ cause, count }));
    const timeShifts = [...this.#shifts].flatMap(([binding, shifts]) => {
      const { name: column } = binding.column;
      if (!shifts || !this.#byColumn.get(column)) return [];
      if (shifts.zone === undefined) shifts.zone = explainingZone(binding, shifts) ?? null;
      const [offsetMinutes = 0] = shifts.samples.keys();
      return shifts.zone ? [{ column, offsetMinutes, timezone: shifts.zone }] : [];
    });
    return { byColumn, byCause, neverExpire: this.#neverExpire, timeShifts };
  }

  /** How far Redis is ahead, if one side is an instant, the other a clock reading, and they are whole quarter hours apart. */
  #shiftOf(held: RedisValue, cell: Bytes): number | undefined {
    const [redis, sql] = [parseMoment(held.value), cellMoment(cell)];
    if (!redis || !sql || (redis.offset === undefined) === (sql.offset === undefined)) return undefined;
    const seconds = secondsOf(wallOf(redis, this.#mapping.zone) - wallOf(sql, this.#mapping.zone));
    const minutes = Math.round(seconds / 900) * 15;
    return Math.abs(seconds - minutes * 60) <= 1 && Math.abs(minutes) <= 26 * 60 ? minutes : undefined;
  }
}

function explainingZone({ column }: Binding, { samples }: Shifts): string | undefined {
  const all = [...samples.values()].flat();
  return zoneNames().find((name) => {
    const type = columnType(column, new Zone(name));
    return all.every(({ held, cell }) => type.match(held, cell));
  });
}

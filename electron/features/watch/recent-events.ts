import type { Side } from '../../../shared/settings/mapping.ts';
import type { ColumnChange, Stamp, TimedRowEvent } from './listening/messages.ts';

const KEPT_KEY_EVENTS = 16;
const KEPT_ROW_CHANGES = 8;
/** Roughly in bytes, for each of the two generations of a mapping's logs. */
const GENERATION_SIZE = 12_000_000;
const LOG_SIZE = 400;
const ENTRY_SIZE = 120;

export interface KeyStep extends Stamp {
  event: string;
}

export interface RowStep extends Stamp, Pick<TimedRowEvent, 'related' | 'regroups'> {
  kind: TimedRowEvent['kind'];
  changes: ColumnChange[];
}

/** What was heard about one record, or about one key that many share. */
export interface EventLog {
  keys: KeyStep[];
  rows: RowStep[];
  /** Up to when each side's events may have been dropped from it. */
  forgotten: Record<Side, number>;
  /** When a look last found nothing wrong, and when one last found the key equal to its row. */
  agreedAt?: number;
  matchedAt?: number;
}

interface Generation {
  logs: Map<string, EventLog>;
  size: number;
  lastHeard: Record<Side, number>;
}

const never = (): Record<Side, number> => ({ redis: -Infinity, sql: -Infinity });
const noGeneration = (): Generation => ({ logs: new Map(), size: 0, lastHeard: never() });

const sizeOf = ({ changes }: RowStep): number =>
  changes.reduce(
    (size, { before, after }) => size + ENTRY_SIZE + (before?.cell?.length ?? 0) + (after?.cell?.length ?? 0),
    ENTRY_SIZE,
  );

/**
 * The recent history of the records that were touched last, in bounded memory. A log that is touched moves to the young
 * generation. When that is full the old one is forgotten, and logs begun from then on say what they may lack.
 */
export class RecentEvents {
  #young = noGeneration();
  #old = noGeneration();
  #forgotten = never();

  find(id: string): EventLog | undefined {
    return this.#young.logs.get(id) ?? this.#old.logs.get(id);
  }

  /** An empty one if nothing is remembered. */
  of(id: string): EventLog {
    return this.find(id) ?? { keys: [], rows: [], forgotten: { ...this.#forgotten } };
  }

  addKeyEvent(id: string, step: KeyStep): void {
    const { keys, forgotten } = this.#touch(id);
    this.#young.lastHeard.redis = step.at;
    // Of a run of one event, the first and the last say all that matters.
    if (keys.at(-1)?.event === step.event && keys.at(-2)?.event === step.event) keys.pop();
    else if (keys.length === KEPT_KEY_EVENTS) forgotten.redis = keys.shift()?.at ?? step.at;
    else this.#young.size += ENTRY_SIZE;
    keys.push(step);
  }

  addRowChange(id: string, step: RowStep): void {
    const { rows, forgotten } = this.#touch(id);
    this.#young.lastHeard.sql = step.at;
    const dropped = rows.length === KEPT_ROW_CHANGES ? rows.shift() : undefined;
    if (dropped) forgotten.sql = dropped.at;
    this.#young.size += sizeOf(step) - (dropped ? sizeOf(dropped) : 0);
    rows.push(step);
  }

  #touch(id: string): EventLog {
    if (this.#young.size > GENERATION_SIZE) this.#age();
    const young = this.#young;
    const known = young.logs.get(id);
    if (known) return known;
    const log = this.of(id);
    this.#old.logs.delete(id);
    young.logs.set(id, log);
    young.size += LOG_SIZE + id.length + log.keys.length * ENTRY_SIZE;
    for (const step of log.rows) young.size += sizeOf(step);
    young.lastHeard.redis = Math.max(young.lastHeard.redis, log.keys.at(-1)?.at ?? -Infinity);
    young.lastHeard.sql = Math.max(young.lastHeard.sql, log.rows.at(-1)?.at ?? -Infinity);
    return log;
  }

  #age(): void {
    for (const side of ['redis', 'sql'] as const) {
      this.#forgotten[side] = Math.max(this.#forgotten[side], this.#old.lastHeard[side]);
    }
    [this.#old, this.#young] = [this.#young, noGeneration()];
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Bytes } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { membersOf } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 5000;

/** Records that wait for a look: until they have been quiet for a second, or at most five. */
class Touched {
  /** Times that one was turned away for want of room. */
  refused = 0;
  readonly #waiting = new Map<string, { ref: RecordRef; first: number; last: number }>();
  readonly #room: number;

  constructor(room: number) {
    this.#room = room;
  }

  get size(): number {
    return this.#waiting.size;
  }

  /** It is turned away if more than `share` of the room is taken. */
  add(ref: RecordRef, at: number, share = 1): void {
    const id = refId(ref);
    const known = this.#waiting.get(id);
    if (known) known.last = at;
    else if (this.#waiting.size < this.#room * share) this.#waiting.set(id, { ref, first: at, last: at });
    else this.refused++;
  }

  /** Takes those that are due at `now`, longest waiting first. */
  take(most: number, now: number): RecordRef[] {
    const due: RecordRef[] = [];
    for (const [id, { ref, first, last }] of this.#waiting) {
      if (due.length >= most) break;
      if (now - last < QUIET_MS && now - first < LONGEST_WAIT_MS) continue;
      due.push(ref);
      this.#waiting.delete(id);
    }
    return due;
  }
}

/** The records in a shared key, any of which a write to it may have touched. Undefined if there are more than `most`. */
export async function recordsIn({ redis, layout }: BoundMapping, key: Bytes, most: number) {
  const refs: RecordRef[] = [];
  if (!layout.memberScan) return refs;
  for await (const members of membersOf(redis, layout.memberScan, key)) {
    if (refs.length + members.length > most) return undefined;
    refs.push(...members);
  }
  return refs;
}

const ROUND_MS = 200;
/** 2,000 records a second. */
const RECORDS_PER_ROUND = 400;
const MOST_WAITING = 20_000;
const MOST_SHARED_KEYS = 1000;
const SHARED_KEYS_PER_ROUND = 10;
/** A look that finds a suspect lasts the settle time, so several overlap. */
const MOST_AT_ONCE = 8;

interface Checker {
  /** Neither rejects. */
  lookAt(refs: RecordRef[]): Promise<void>;
  /** Undefined if they cannot be listed within the budget. */
  recordsIn(key: Bytes): Promise<RecordRef[] | undefined>;
}

/** Has touched records looked at when they are due, within a budget. */
export class Rechecks {
  readonly records = new Touched(MOST_WAITING);
  readonly sharedKeys = new Touched(MOST_SHARED_KEYS);
  readonly #checker: Checker;
  readonly #running = new Set<Promise<void>>();
  #unlisted = 0;

  constructor(checker: Checker) {
    this.#checker = checker;
  }

  get unchecked(): number {
    return this.records.refused + this.sharedKeys.refused + this.#unlisted;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) await this.#round(preciseNow());
  }

  /** Resolves once every record that waits has had its look. */
  async finish(): Promise<void> {
    while (this.records.size + this.sharedKeys.size + this.#running.size > 0) await this.#round(Infinity);
  }

  async #round(now: number): Promise<void> {
    if (this.#running.size < MOST_AT_ONCE) {
      const refs = this.records.take(RECORDS_PER_ROUND, now);
      if (refs.length > 0) this.#track(this.#checker.lookAt(refs));
      const keys = this.records.size < RECORDS_PER_ROUND ? this.sharedKeys.take(SHARED_KEYS_PER_ROUND, now) : [];
      if (keys.length > 0) this.#track(this.#list(keys));
    }
    await sleep(ROUND_MS);
  }

  async #list(keys: RecordRef[]): Promise<void> {
    for (const { key } of keys) {
      const refs = await this.#checker.recordsIn(key);
      if (!refs) this.#unlisted++;
      for (const ref of refs ?? []) this.records.add(ref, 0);
    }
  }

  #track(work: Promise<void>): void {
    this.#running.add(work);
    void work.then(() => this.#running.delete(work));
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Bytes } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { Touched } from './touched.ts';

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

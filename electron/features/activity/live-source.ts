import { wordingOf } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { Gap } from '../../pipeline/changes/key-events.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';

const RETRY_MS = 5000;
const KEPT_SECONDS = 120;

type Listen = (onGap: (gap: Gap) => void) => Promise<{ close(): void }>;

/** Keeps one source listened to while it is wanted, and knows for each second how much of it was heard, if any. */
export class LiveSource {
  /** Why the source cannot be listened to. */
  problem: Message | undefined;
  readonly #listen: Listen;
  readonly #onGap: (gap: Gap) => void;
  readonly #counts = new Map<number, number>();
  #gaps: Gap[] = [];
  #since: number | undefined;
  #wanted: AbortController | undefined;

  constructor(listen: Listen, onGap: (gap: Gap) => void) {
    this.#listen = listen;
    this.#onGap = onGap;
  }

  /** Resolves after the first attempt. Later ones follow by themselves. */
  start(): Promise<void> {
    this.#wanted = new AbortController();
    return this.#attempt(this.#wanted.signal);
  }

  stop(reason: Message): void {
    this.#wanted?.abort();
    const open = this.#gaps.some(({ to }) => to === undefined);
    if (this.#since !== undefined && !open) this.#gap({ from: preciseNow(), reason });
  }

  /** Returns how many that makes in its second. */
  count(at: number): number {
    const second = Math.floor(at / 1000);
    if (!this.#counts.has(second)) {
      for (const old of this.#counts.keys()) if (old < second - KEPT_SECONDS) this.#counts.delete(old);
    }
    const count = (this.#counts.get(second) ?? 0) + 1;
    this.#counts.set(second, count);
    return count;
  }

  /** Null where part of that second was missed. */
  rateIn(second: number): number | null {
    const [start, end] = [second * 1000, second * 1000 + 1000];
    if (this.#since === undefined) return this.#counts.get(second) ?? null;
    const missed = this.#gaps.some(({ from, to = end }) => from < end && to > start && to > from);
    return missed || this.#since > start ? null : (this.#counts.get(second) ?? 0);
  }

  async #attempt(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const open = this.#gaps.filter(({ to }) => to === undefined);
    try {
      const subscription = await this.#listen((gap) => this.#gap(gap));
      if (signal.aborted) return subscription.close();
      signal.addEventListener('abort', () => subscription.close());
      this.problem = undefined;
      this.#since ??= preciseNow();
      for (const gap of open) this.#gap({ ...gap, to: preciseNow() });
    } catch (error) {
      this.problem = wordingOf(error);
      setTimeout(() => this.#attempt(signal), RETRY_MS).unref();
    }
  }

  #gap(gap: Gap): void {
    const horizon = preciseNow() - KEPT_SECONDS * 1000;
    this.#gaps = [...this.#gaps.filter(({ from, to = Infinity }) => from !== gap.from && to > horizon), gap];
    this.#onGap(gap);
  }
}

import { capitalized, type Message } from '../../../../shared/messages/message.ts';
import { COMMIT_GRACE_MS } from '../../../stores/sql/hidden-commits.ts';
import type { FeedSink } from '../feed.ts';
import { pause } from '../waiting.ts';

const GATHER_MS = 100;
const LEAST_REST_MS = 1000;

interface PendingPass {
  reason: Message;
  truncated: boolean;
  heldBack?: () => void;
}

/**
 * Asks for the full passes that a feed needs so that, however often it needs them, they take at most half of the time.
 * None is forgotten in a crash: until a pass that is owed has been asked for, the feed's progress is held back.
 */
export class PacedPasses {
  readonly #sink: FeedSink<never>;
  readonly #signal: AbortSignal;
  #next: PendingPass | undefined;
  #inGrace: PendingPass | undefined;
  #working = false;

  constructor(run: { sink: FeedSink<never>; signal: AbortSignal }) {
    this.#sink = run.sink;
    this.#signal = run.signal;
  }

  request(reason: Message, truncated = false): void {
    this.#next ??= { reason, truncated };
    this.#next.truncated ||= truncated;
    if (!this.#working) void this.#work();
  }

  /** Calls `report` now, or once the passes that are owed have been asked for. It replaces a report that waits. */
  progress(report: () => void): void {
    const owed = this.#next ?? this.#inGrace;
    if (owed) owed.heldBack = report;
    else report();
  }

  async #work(): Promise<void> {
    this.#working = true;
    await pause(GATHER_MS, this.#signal);
    for (let pass = this.#next; pass; pass = this.#next) {
      [this.#inGrace, this.#next] = [pass, undefined];
      // The server cannot be asked whether the commit of an XA transaction shows yet.
      await pause(COMMIT_GRACE_MS, this.#signal);
      if (this.#signal.aborted) return;
      const started = Date.now();
      this.#inGrace = undefined;
      this.#ask(pass);
      await this.#sink.written();
      await pause(Math.max(LEAST_REST_MS, Date.now() - started), this.#signal);
    }
    this.#working = false;
  }

  /** A pass that starts after a `TRUNCATE` sees its effect, whatever it was asked for. */
  #ask({ reason, truncated, heldBack }: PendingPass): void {
    this.#sink.missed(capitalized(reason), { truncated: truncated || Boolean(this.#next?.truncated), overdue: true });
    heldBack?.();
  }
}

import { type Message, msg } from '../../../shared/messages/message.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import type { Backlog, PassRequest } from './backlog.ts';
import { CAUSES } from './causes.ts';
import type { FeedChange, FeedSink, ParkedMessage } from './feed.ts';
import type { Parking } from './parking.ts';
import { Wakeup } from './waiting.ts';

/** The runner's end of a feed: it turns reports into backlog, and remembers the rest for the runner to read. */
export class FeedReceiver implements FeedSink<unknown> {
  /** Woken when there may be something to do. */
  readonly wakeup = new Wakeup();
  resumed: boolean | undefined;
  reshapedBecause: Message | undefined;
  interruptions = 0;
  interruption: Message | undefined;
  /** The count of interruptions when the work up to the feed's last `caughtUp` was written. */
  caughtUpAt: number | undefined;
  atSource: { count?: number; ms?: number } = {};
  nextRunAt: number | undefined;
  drain: (() => Promise<unknown>) | undefined;
  readonly #backlog: Backlog;
  readonly #parking: Parking;
  readonly #crowded: (() => void)[] = [];
  #closed = false;

  constructor(backlog: Backlog, parking: Parking) {
    this.#backlog = backlog;
    this.#parking = parking;
  }

  opened({ resumed }: { resumed: boolean }): void {
    this.resumed = resumed;
    if (!resumed) this.#backlog.requestPass({ reason: msg('sync.catchingUp') }, { turn: 0 });
    this.wakeup.wake();
  }

  changed(changes: Iterable<FeedChange>, at = preciseNow()): void {
    for (const { ref, cause = 'written' } of changes) this.#backlog.add(ref, CAUSES[cause], at);
    this.wakeup.wake();
  }

  missed(reason: Message, how?: Pick<PassRequest, 'truncated' | 'overdue'>): void {
    this.#backlog.requestPass({ reason, ...how });
    this.wakeup.wake();
  }

  reshaped(reason: Message): void {
    this.reshapedBecause = reason;
    this.wakeup.wake();
  }

  park(message: ParkedMessage): void {
    this.#parking.parkMessage(message);
    this.wakeup.wake();
  }

  reached(position: unknown): void {
    if (this.reshapedBecause === undefined) this.#mark().position = position;
  }

  caughtUp(): void {
    if (this.reshapedBecause === undefined) this.#mark().caughtUp = this.interruptions;
  }

  interrupted(reason: Message): void {
    this.interruptions++;
    this.interruption = reason;
    this.wakeup.wake();
  }

  behind(backlog: { count?: number; ms?: number }): void {
    this.atSource = backlog;
  }

  due(at: number): void {
    this.nextRunAt = at;
  }

  written(): Promise<boolean> {
    return new Promise((resolve) => (this.#closed ? resolve(false) : this.#mark().waiters.push(resolve)));
  }

  get isLive(): boolean {
    return this.caughtUpAt === this.interruptions;
  }

  get full(): boolean {
    return this.#backlog.full && !this.#closed;
  }

  room(): Promise<void> {
    return new Promise((resolve) => (this.full ? this.#crowded.push(resolve) : resolve()));
  }

  beforeWrite(drain: () => Promise<unknown>): void {
    this.drain = drain;
  }

  /** Lets a waiting feed go on, if there is room. */
  admit(): void {
    if (!this.full) for (const resolve of this.#crowded.splice(0)) resolve();
  }

  close(): void {
    this.#closed = true;
    this.admit();
    for (const mark of this.#backlog.abandon()) for (const resolve of mark.waiters) resolve(false);
  }

  #mark() {
    this.wakeup.wake();
    return this.#backlog.mark();
  }
}

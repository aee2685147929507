import { type RecordRef, refId } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { type ChangeCauses, DROPPED, FIELD_DROPPED, mergeCauses, UNSAVED, WRITES } from './causes.ts';

/** A record to read again. */
export interface DirtyRecord {
  ref: RecordRef;
  causes: ChangeCauses;
  /** Marks from this one on wait for it. */
  turn: number;
  /** When it first changed, by `preciseNow`. */
  at: number;
  /** It is parked, and nothing new has happened to it. */
  retry?: boolean;
  /** Set once it was put back: since when, and until when it rests. */
  delayed?: { since: number; until: number; endsAtChange?: boolean };
}

export interface PassRequest {
  reason: Message;
  /** The log showed a `TRUNCATE`. */
  truncated?: boolean;
  /** Expiries were dropped, so keys may have come back in part without the engine knowing. */
  forgot?: boolean;
  /** It stands for changes that are known to wait, so the engine lags until it ends. */
  overdue?: boolean;
}

export type QueuedPass = PassRequest & Pick<DirtyRecord, 'turn' | 'at'>;

/** What is due once everything reported before it is written. */
export interface Mark {
  turn: number;
  position?: unknown;
  /** The feed had caught up, after this many interruptions. */
  caughtUp?: number;
  waiters: ((written: boolean) => void)[];
}

const MOST_MARKS = 1000;
const LONGEST_REST_MS = 1000;

/**
 * The work that an engine still owes. A record counts once however often it changes, and a mark is released only when
 * every record and pass reported before it is done, so a checkpoint never runs ahead of the writes. Work that was
 * taken must be finished or put back before `release` is called.
 */
export class Backlog {
  readonly #bound: number;
  /** In order of turn. */
  readonly #fresh = new Map<string, DirtyRecord>();
  readonly #delayed = new Map<string, DirtyRecord>();
  readonly #marks: Mark[] = [];
  #turn = 0;
  #pass: QueuedPass | undefined;

  /** It is `full` at a quarter of `bound`, drops plain changes for a pass at `bound`, and all at twice that. */
  constructor(bound = 100_000) {
    this.#bound = bound;
  }

  get size(): number {
    return this.#fresh.size + this.#delayed.size;
  }

  get full(): boolean {
    return this.size >= this.#bound / 4;
  }

  get pass(): Readonly<QueuedPass> | undefined {
    return this.#pass;
  }

  add(ref: RecordRef, causes: ChangeCauses, at: number): void {
    const id = refId(ref);
    const known = this.#fresh.get(id) ?? this.#delayed.get(id);
    if (known) {
      known.causes = mergeCauses(known.causes, causes);
      known.retry = false;
      if (known.delayed?.endsAtChange) known.delayed = { since: Date.now(), until: 0 };
    } else if (this.size < this.#bound * (causes & ~(WRITES | UNSAVED) ? 2 : 1)) {
      this.#fresh.set(id, { ref, causes, turn: this.#turn, at });
    } else {
      const forgot = Boolean(causes & (DROPPED | FIELD_DROPPED));
      this.requestPass({ reason: msg('sync.backlogOverflowed'), forgot, overdue: true }, { at });
    }
  }

  /** Queues a parked record, unless it is waiting anyway. */
  addRetry(ref: RecordRef): void {
    const id = refId(ref);
    if (this.#fresh.has(id) || this.#delayed.has(id)) return;
    this.#fresh.set(id, { ref, causes: 0, turn: this.#turn, at: preciseNow(), retry: true });
  }

  /** What has been reported of a record and not yet taken. */
  causesOf(ref: RecordRef): ChangeCauses {
    const id = refId(ref);
    return (this.#fresh.get(id) ?? this.#delayed.get(id))?.causes ?? 0;
  }

  take(limit: number, now = Date.now()): DirtyRecord[] {
    const batch: DirtyRecord[] = [];
    for (const [id, dirty] of this.#delayed) {
      if (batch.length >= limit / 2) break;
      if ((dirty.delayed?.until ?? 0) > now) continue;
      batch.push(dirty);
      this.#delayed.delete(id);
    }
    for (const [id, dirty] of this.#fresh) {
      if (batch.length >= limit) break;
      batch.push(dirty);
      this.#fresh.delete(id);
    }
    return batch;
  }

  /** Keeps a record that could not be written yet. It rests longer the longer it has waited. */
  putBack(dirty: DirtyRecord, now = Date.now()): void {
    const id = refId(dirty.ref);
    const later = this.#fresh.get(id) ?? this.#delayed.get(id);
    const since = dirty.delayed?.since ?? now;
    this.#fresh.delete(id);
    this.#delayed.set(id, {
      ...dirty,
      causes: later ? mergeCauses(dirty.causes, later.causes) : dirty.causes,
      retry: dirty.retry && !later,
      turn: Math.min(dirty.turn, later?.turn ?? dirty.turn),
      delayed: { since, until: now + Math.min(LONGEST_REST_MS, 5 + (now - since) / 2) },
    });
  }

  /** Keeps a record until a time, or until it changes again. */
  putOff(dirty: DirtyRecord, until: number): void {
    const id = refId(dirty.ref);
    if (this.#fresh.has(id) || this.#delayed.has(id)) this.putBack({ ...dirty, delayed: undefined });
    else this.#delayed.set(id, { ...dirty, delayed: { since: until, until, endsAtChange: true } });
  }

  /** When the next resting record is due. */
  get wakeAt(): number {
    return least(this.#delayed.values(), (dirty) => dirty.delayed?.until ?? 0);
  }

  /** When the oldest waiting change happened; infinite if none waits. */
  get oldestAt(): number {
    return this.#oldest((work) => work.at, this.#pass?.overdue ? this.#pass : undefined);
  }

  requestPass(request: PassRequest, { turn = this.#turn, at = preciseNow() } = {}): void {
    const queued = this.#pass;
    this.#pass = {
      reason: queued?.reason ?? request.reason,
      truncated: queued?.truncated || request.truncated,
      forgot: queued?.forgot || request.forgot,
      overdue: queued?.overdue || request.overdue,
      turn: Math.min(turn, queued?.turn ?? turn),
      at: Math.min(at, queued?.at ?? at),
    };
  }

  takePass(): QueuedPass | undefined {
    const pass = this.#pass;
    this.#pass = undefined;
    return pass;
  }

  /** A mark after everything reported so far. While marks pile up, the last is moved on instead, which only delays it. */
  mark(): Mark {
    const moved = this.#marks.length >= MOST_MARKS ? this.#marks.pop() : undefined;
    const mark = { waiters: [], ...moved, turn: this.#turn++ };
    this.#marks.push(mark);
    return mark;
  }

  /** Removes and returns the marks that wait for nothing. `busyTurn` is that of a pass under way. */
  release(busyTurn = Number.POSITIVE_INFINITY): Mark[] {
    const oldest = Math.min(
      busyTurn,
      this.#oldest((work) => work.turn, this.#pass),
    );
    const blocked = this.#marks.findIndex((mark) => mark.turn >= oldest);
    return this.#marks.splice(0, blocked === -1 ? this.#marks.length : blocked);
  }

  /** Removes and returns every mark, done or not. */
  abandon(): Mark[] {
    return this.#marks.splice(0);
  }

  #oldest(measure: (work: Pick<DirtyRecord, 'turn' | 'at'>) => number, pass?: QueuedPass): number {
    const heads = [this.#fresh.values().next().value, pass].filter((work) => work !== undefined);
    return Math.min(least(heads, measure), least(this.#delayed.values(), measure));
  }
}

function least<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let lowest = Number.POSITIVE_INFINITY;
  for (const item of items) lowest = Math.min(lowest, measure(item));
  return lowest;
}

import type { Bytes } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { type Entry, timeOf } from './timestamps-set.ts';

interface SeenStamp {
  score: number;
  /** Until when a removal could still be stamped with this same score. */
  freshUntil: number;
  seenAt: number;
  /** `deleted` is absent, and taken for a deletion. */
  record: 'present' | 'absent' | 'deleted';
}

export interface Vanished {
  /** Records that went although their entries did not change. */
  refs: RecordRef[];
  /** How many records with unchanged entries there were before. */
  outOf: number;
  /** Takes them for deletions. */
  accept(): void;
}

/**
 * Tells deletions from mere absences among the entries that polls read again and again. A record that is gone was
 * deleted if its entry is new. With an unchanged entry it may have been, while that entry is fresh: a coarse clock gives
 * two stamps the same score. It may also have gone with its whole hash, so the caller judges those together.
 */
export class OverlapWindow {
  readonly #freshMs: number;
  /** Until the first poll ends: entries up to this time count as seen by an earlier run. */
  #seenUpTo: number;
  #previous = new Map<Bytes, SeenStamp>();
  #current = new Map<Bytes, SeenStamp>();
  #vanished = new Map<RecordRef, SeenStamp>();
  #reread = 0;

  constructor(freshMs: number, seenUpTo: number) {
    this.#freshMs = freshMs;
    this.#seenUpTo = seenUpTo;
  }

  /** Whether the last poll found no entry fresh, so that reading them again could show nothing. */
  get isSettled(): boolean {
    return [...this.#previous.values()].every(({ seenAt, freshUntil }) => seenAt > freshUntil);
  }

  /** Whether to report a deletion now. One is repeated while it is fresh: the record may come and go between polls. */
  see({ member, score }: Entry, ref: RecordRef, absent: boolean, now: number): boolean {
    const first: SeenStamp = { score, freshUntil: now + this.#freshMs, seenAt: now, record: 'present' };
    const known = timeOf(score) <= this.#seenUpTo ? first : this.#previous.get(member);
    if (known?.score !== score) {
      this.#current.set(member, absent ? { ...first, record: 'deleted' } : first);
      return absent;
    }
    const wasFresh = known.seenAt <= known.freshUntil;
    const isDeleted = absent && wasFresh && known.record === 'deleted';
    const stamp: SeenStamp = {
      ...known,
      seenAt: now,
      record: isDeleted ? 'deleted' : absent ? 'absent' : 'present',
    };
    this.#current.set(member, stamp);
    if (known.record === 'present') this.#reread++;
    if (known.record === 'present' && absent && wasFresh) this.#vanished.set(ref, stamp);
    return isDeleted;
  }

  /** Forgets entries before `time`, which no later poll will read, so that a long backlog takes no memory. */
  forgetBefore(time: number): void {
    for (const [member, { score }] of this.#current) {
      if (timeOf(score) >= time) return;
      this.#current.delete(member);
    }
  }

  endPoll(): Vanished {
    const [vanished, outOf] = [this.#vanished, this.#reread];
    this.#previous = this.#current;
    this.#current = new Map();
    this.#vanished = new Map();
    this.#reread = 0;
    this.#seenUpTo = Number.NEGATIVE_INFINITY;
    const accept = () => {
      for (const stamp of vanished.values()) stamp.record = 'deleted';
    };
    return { refs: [...vanished.keys()], outOf, accept };
  }
}

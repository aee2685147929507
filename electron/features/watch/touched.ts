import type { Bytes } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { membersOf } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 5000;

/** Records that wait for a look: until they have been quiet for a second, or at most five. */
export class Touched {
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

import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivityGap, Frame } from '../../../shared/activity.ts';

const FRAME_MS = 250;
const FRAME_ENTRIES = 250;
const KEPT_GAPS = 50;

/** The latest entries of an endless stream, in a ring of fixed size, with the gaps in it. */
export class Tail<Entry> {
  readonly #ring: Entry[] = [];
  readonly #size: number;
  #next = 0;
  #gaps: ActivityGap[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  add(entry: Entry): void {
    this.#ring[this.#next++ % this.#size] = entry;
  }

  /** Opens a gap, or closes the one that began at the same time. */
  gap(gap: ActivityGap): void {
    const others = this.#gaps.filter(({ source, from }) => source !== gap.source || from !== gap.from);
    this.#gaps = [...others, gap].slice(-KEPT_GAPS);
  }

  /** The newest entries that match, from id `since` on. `omitted` also counts those that the ring has lost. */
  read(since: number, limit: number, matches: (entry: Entry) => boolean): Omit<Frame<Entry>, 'gaps'> {
    const oldest = Math.max(since, this.#next - this.#size);
    const entries: (Entry & { id: number })[] = [];
    let omitted = oldest - since;
    for (let id = this.#next - 1; id >= oldest; id--) {
      const entry = this.#ring[id % this.#size] as Entry;
      if (!matches(entry)) continue;
      if (entries.length < limit) entries.push({ ...entry, id });
      else omitted++;
    }
    return { entries: entries.reverse(), omitted };
  }

  /** A frame now, with what is remembered, and then four a second. Their size does not grow with the traffic. */
  async *follow(matches: (entry: Entry) => boolean, signal?: AbortSignal): AsyncGenerator<Frame<Entry>> {
    let since = Math.max(0, this.#next - this.#size);
    while (!signal?.aborted) {
      const frame = { ...this.read(since, FRAME_ENTRIES, matches), gaps: this.#gaps };
      since = this.#next;
      yield frame;
      await sleep(FRAME_MS);
    }
  }
}

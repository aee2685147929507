import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

/** A seeded stream of choices. Each user has its own, so that the timing of one does not shift another's. */
export class Chance {
  #state: number;

  constructor(...seed: unknown[]) {
    this.#state = (createHash('sha256').update(seed.join()).digest().readUInt32BE() % 2147483646) + 1;
  }

  below(limit: number) {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state % limit;
  }

  oneIn(times: number) {
    return this.below(times) === 0;
  }

  pick<Item>(items: Item[]) {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: Item[]) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  wait(leastMs: number, mostMs: number) {
    return sleep(leastMs + this.below(mostMs - leastMs + 1));
  }
}

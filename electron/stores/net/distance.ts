/** A round trip of this long is worth one more batch of work. */
const MS_PER_BATCH = 2;
const MOST_BATCHES = 10;

/** How far away a server is, going by its quickest answer, which no load on either side can make look nearer. */
export class Distance {
  #quickestMs: number | undefined;

  /** How many batches' worth to ask for in one round trip: 1 for a server nearby, up to 10. */
  get batches(): number {
    return Math.min(MOST_BATCHES, Math.max(1, Math.floor((this.#quickestMs ?? 0) / MS_PER_BATCH)));
  }

  /** Gives the answer to a request that was just sent, and notes how long it took. */
  async time<Answer>(answering: Promise<Answer>): Promise<Answer> {
    const sentAt = performance.now();
    const answer = await answering;
    this.#quickestMs = Math.min(this.#quickestMs ?? Infinity, performance.now() - sentAt);
    return answer;
  }
}

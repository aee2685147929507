const FRAME_MS = 150;

/** Tells followers that some state changed. Bursts are coalesced to a few frames a second, and the last is never lost. */
export class Changed {
  #revision = 0;
  readonly #waiting = new Set<() => void>();

  notify(): void {
    this.#revision++;
    for (const wake of this.#waiting) wake();
  }

  /** Yields `read()` now and after each change, until `signal` aborts. */
  async *follow<State>(read: () => State, signal?: AbortSignal): AsyncGenerator<State> {
    while (!signal?.aborted) {
      const seen = this.#revision;
      yield read();
      await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
      if (seen === this.#revision && !signal?.aborted) await this.#next(signal);
    }
  }

  #next(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        this.#waiting.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      this.#waiting.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }
}

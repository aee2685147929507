import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for `ms`, or until `signal` aborts. It never rejects. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(Math.max(0, ms), undefined, { signal }).catch(() => {});

export const backOffMs = (failures: number): number => Math.min(5000, 50 * 2 ** failures);

/** Wakes one sleeper. A call that comes while nobody sleeps ends the next wait at once. */
export class Wakeup {
  #isDue = false;
  #resume: (() => void) | undefined;

  wake(): void {
    this.#isDue = true;
    this.#resume?.();
  }

  async wait(ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.#isDue && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', wake);
          this.#resume = undefined;
          resolve();
        };
        const timer = setTimeout(wake, Math.max(0, ms));
        signal?.addEventListener('abort', wake);
        this.#resume = wake;
      });
    }
    this.#isDue = false;
  }
}

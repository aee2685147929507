import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 6;

/** Work that yields wherever it may be paused. */
export type Sliced<Result> = Generator<void, Result>;

/** Runs long work a few milliseconds at a time, so that the window and the engines are served in between. */
export async function inSlices<Result>(work: Sliced<Result>): Promise<Result> {
  let pauseAt = performance.now() + SLICE_MS;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    pauseAt = performance.now() + SLICE_MS;
  }
}

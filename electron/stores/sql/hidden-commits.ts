import { setTimeout as sleep } from 'node:timers/promises';

/** The time that a commit is given to show, where the server cannot be asked. */
export const COMMIT_GRACE_MS = 250;
const TIMEOUT_MS = 1000;
const LONGEST_REST_MS = 20;

/** Yields for as long as a commit that was in the log when it began may be hidden. */
export type Probe = AsyncGenerator<void>;

/** False if one stays hidden for a second, as when a synchronous replica stalls. */
export async function untilShown(probe: Probe): Promise<boolean> {
  const startedAt = performance.now();
  for await (const _ of probe) {
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > TIMEOUT_MS) return false;
    await sleep(Math.min(LONGEST_REST_MS, waitedMs / 10));
  }
  return true;
}

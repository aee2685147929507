import { performance } from 'node:perf_hooks';
import { preciseNow } from '../../sources/key-events-node.ts';

const TICK_MS = 4;
const PINGS = 5;

/**
 * Returns a reader of when this thread is last known to have had nothing to read. Whatever it reads now arrived after
 * that, however long it was busy or left without a processor in between.
 */
export function idleClock(): () => number {
  let tickAt = preciseNow();
  let idleAt = tickAt;
  let idle = 0;
  setInterval(() => {
    const { idleTime } = performance.nodeTiming;
    if (idleTime > idle) idleAt = tickAt;
    [idle, tickAt] = [idleTime, preciseNow()];
  }, TICK_MS);
  return () => idleAt;
}

/** The quickest of a few round trips, which is more than an event spends on its way here. */
export async function roundTripMs(ping: () => Promise<unknown>): Promise<number> {
  let least = Infinity;
  for (let round = 0; round < PINGS; round++) {
    const sentAt = preciseNow();
    await ping();
    least = Math.min(least, preciseNow() - sentAt);
  }
  return least;
}

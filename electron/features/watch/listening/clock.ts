import { performance } from 'node:perf_hooks';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';

const TICK_MS = 4;
const KEPT_TICKS = 2000;
const PINGS = 5;

/**
 * Returns a reader of when, before a time in the last few seconds, this thread is known to have had nothing to read.
 * What it read at that time arrived after that, however long it was busy or left without a processor in between.
 */
export function idleClock(): (before: number) => number {
  const startedAt = preciseNow();
  const idleTicks: { from: number; to: number }[] = [];
  let [from, idle] = [startedAt, 0];
  setInterval(() => {
    const [to, { idleTime }] = [preciseNow(), performance.nodeTiming];
    if (idleTime > idle && idleTicks.push({ from, to }) > KEPT_TICKS) idleTicks.shift();
    [from, idle] = [to, idleTime];
  }, TICK_MS);
  return (before) => idleTicks.findLast(({ to }) => to <= before)?.from ?? startedAt;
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

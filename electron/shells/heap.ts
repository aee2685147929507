import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Holds a few batches. Any smaller, and each is copied many times before it is done with. */
const YOUNG_BYTES = 64 * 2 ** 20;

/**
 * Little stays alive between batches, yet left to itself V8 grows its heap to several times that in a long pass. A
 * running process cannot set a limit on the young generation, only stop its growth.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=60');
  // Records in flight survive a collection or two, which V8 would take as a sign to make all their like old from the start.
  setFlagsFromString('--no-allocation-site-pretenuring');
  let mayGrow = true;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const isSmall = (young?.space_size ?? 0) < YOUNG_BYTES * 0.75;
    if (isSmall !== mayGrow) setFlagsFromString(`--semi-space-growth-factor=${isSmall ? 2 : 1}`);
    mayGrow = isSmall;
  }).observe({ type: 'gc' });
}

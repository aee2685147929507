/** Fractional epoch milliseconds, by which events from every source are put in order. */
export const preciseNow = (): number => performance.timeOrigin + performance.now();

/** Seconds, milliseconds and microseconds. */
const UNITS_PER_SECOND = [1, 1000, 1_000_000];
/** September 2001, when epoch seconds reached ten digits. Below that, counts and prices would pass for dates. */
const EARLIEST_SECONDS = 1e9;
const SECONDS_AHEAD = 20 * 365 * 86_400;

export const numberOfScore = (score: string): number => Number(score.replace(/inf/i, 'Infinity'));

/** The unit in which a score is a likely time, as units per second. */
export function timeUnitOf(score: string): number | undefined {
  const latest = Date.now() / 1000 + SECONDS_AHEAD;
  return UNITS_PER_SECOND.find((unit) => Number(score) / unit >= EARLIEST_SECONDS && Number(score) / unit <= latest);
}

/** Epoch milliseconds, if the score looks like a time. */
export function timeOfScore(score: string): number | undefined {
  const unit = timeUnitOf(score);
  return unit && (Number(score) / unit) * 1000;
}

/** A whole number in all its digits, where the server writes it with an exponent. */
export const scoreDigits = (score: string): string =>
  score.includes('e+') && Math.abs(Number(score)) < 1e30 && Number.isInteger(Number(score))
    ? String(BigInt(Number(score)))
    : score;

import { setTimeout as sleep } from 'node:timers/promises';

/** Only ends a run that hangs: it is no measure of speed. */
const TIMEOUT_MS = 150_000;

/** Whether `condition` came true in time. */
export async function becomes(condition: () => unknown, withinMs = TIMEOUT_MS, longestRestMs = 500) {
  const started = Date.now();
  while (!(await condition())) {
    if (Date.now() - started > withinMs) return false;
    await sleep(Math.min(longestRestMs, 10 + (Date.now() - started) / 10));
  }
  return true;
}

/** Repeats `action` until it succeeds. */
export async function insist<Result>(action: () => Promise<Result>) {
  let [result, failure]: [Result?, unknown?] = [];
  const succeeded = await becomes(async () => {
    try {
      result = await action();
      return true;
    } catch (error) {
      failure = error;
    }
  });
  if (!succeeded) throw failure;
  return result;
}

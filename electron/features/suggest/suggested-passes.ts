import type { Suggestion } from '../../../shared/suggestions.ts';
import { prefixOf } from '../../model/mapping/template.ts';
import type { KeptScan } from '../../stores/redis/kept-scan.ts';

const READING_AT_ONCE = 2;

/**
 * Starts a pass for each suggestion, on the scan that found them. Only two read at a time, but none waits for another's
 * settle time: a pass calls `onRead` once only that is left, or it has ended. Resolves when all have called it.
 */
export async function startPasses(
  scan: KeptScan,
  suggestions: Suggestion[],
  start: (suggestion: Suggestion, onRead: () => void) => void,
  signal: AbortSignal,
): Promise<void> {
  await scan.sortBy(
    suggestions.map(({ settings }) => prefixOf(settings.key)),
    signal,
  );
  const waiting = suggestions.values();
  async function readInTurn() {
    for (const suggestion of waiting) {
      signal.throwIfAborted();
      await new Promise<void>((onRead) => start(suggestion, onRead));
    }
  }
  await Promise.all(Array.from({ length: READING_AT_ONCE }, readInTurn));
}

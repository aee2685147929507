import { setTimeout as sleep } from 'node:timers/promises';
import { sharesKey } from '../../../shared/settings/mapping.ts';
import type { Suggestion } from '../../../shared/suggestions.ts';
import { prefixOf } from '../../model/mapping/template.ts';
import type { KeptScan } from '../../stores/redis/kept-scan.ts';

const READING_AT_ONCE = 2;
/** A pass that has been through this share of its keys has little left but to let its suspects settle. */
const NEARLY_ALL = 0.9;
const POLL_MS = 5;

/** Starts a pass, and gives a way to ask how many records it has been through: `Infinity` once it has ended. */
type StartPass = (suggestion: Suggestion) => () => number;

/**
 * Starts a pass for each suggestion, on the scan that found them. Only two read at a time, but none waits for another's
 * settle time. It resolves once all have started.
 */
export async function startPasses(
  scan: KeptScan,
  suggestions: Suggestion[],
  start: StartPass,
  signal: AbortSignal,
): Promise<void> {
  const sizes = await scan.sortBy(
    suggestions.map(({ settings }) => prefixOf(settings.key)),
    signal,
  );
  let reading: (() => boolean)[] = [];
  for (const suggestion of suggestions) {
    while (reading.length >= READING_AT_ONCE) {
      await sleep(POLL_MS);
      reading = reading.filter((isReading) => isReading());
    }
    signal.throwIfAborted();
    const { key, layout } = suggestion.settings;
    const records = (!sharesKey(layout) && sizes.get(prefixOf(key))) || Infinity;
    const read = start(suggestion);
    reading.push(() => read() < records * NEARLY_ALL);
  }
}

import { totalOf } from '../../../shared/changes.ts';
import type { EngineStatus } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { repairableCount, useComparisons } from '../compare/store.ts';

/** Drift that an engine cannot repair is not read again more often than this. */
const REST_MS = 30_000;

/** Returns a listener for engine states, which takes the drift that an engine has repaired off Compare's list. */
export function recheckAfterWrites(): (engine: EngineStatus) => Promise<void> {
  const last = new Map<string, { written: number; restUntil: number }>();
  return async ({ mapping, state, pass, written: counts }) => {
    const written = totalOf(counts);
    // A start counts from zero again.
    if (written === 0) last.delete(mapping);
    const before = last.get(mapping) ?? { written: 0, restUntil: 0 };
    const isDue = state === 'stopped' || (state === 'live' && !pass && Date.now() >= before.restUntil);
    const comparison = useComparisons.getState().states?.get(mapping);
    if (!isDue || written === before.written || comparison?.phase !== 'done' || repairableCount(comparison) === 0)
      return;

    last.set(mapping, { written, restUntil: Number.POSITIVE_INFINITY });
    // A failure to read shows as the comparison's own; any other means that the workspace is gone.
    await api.compare.recheck({ mapping }).catch(() => {});
    last.set(mapping, { written, restUntil: Date.now() + REST_MS });
  };
}

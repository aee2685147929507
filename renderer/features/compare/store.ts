import { create } from 'zustand';
import type { CompareState } from '../../../shared/api/compare.ts';
import { driftCount } from '../../../shared/findings.ts';
import { api, follow } from '../../api/client.ts';
import { notifyError } from '../../ui/notify.ts';
import { settleMsOf } from './settle-time.ts';

/** The latest comparison of each mapping that has one. Undefined until the backend has said. */
export const useComparisons = create<{ states?: Map<string, CompareState> }>(() => ({}));

export const useComparison = (mapping: string | undefined): CompareState | undefined =>
  useComparisons(({ states }) => (mapping === undefined ? undefined : states?.get(mapping)));

/** Follows the open workspace's comparisons, and returns its own clean-up. */
export function followComparisons(): () => void {
  const stop = follow(
    (options) => api.compare.states(undefined, options),
    (states) => useComparisons.setState({ states: new Map(Object.entries(states)) }),
  );
  return () => {
    stop();
    useComparisons.setState({ states: undefined });
  };
}

export const startComparison = (mapping: string): Promise<unknown> =>
  api.compare.start({ mapping, settleMs: settleMsOf() }).catch(notifyError);

export const repairableCount = ({ counts }: CompareState): number => driftCount(counts) - counts.unreadable;

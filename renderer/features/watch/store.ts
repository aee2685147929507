import { useThrottledValue } from '@mantine/hooks';
import { create } from 'zustand';
import type { WatchState } from '../../../shared/watch.ts';

export const useWatches = create(() => new Map<string, WatchState>());

export const useWatch = (mapping: string): WatchState | undefined => useWatches((watches) => watches.get(mapping));

export const isOn = (state: WatchState | undefined): boolean => state?.phase === 'starting' || state?.phase === 'live';

/** Changes at most once a second while a watch hears or checks something: a revision for views of one record. */
export function useWatchPulse(mapping: string): string {
  const { phase, heard, checked, staleBefore } = useWatch(mapping) ?? {};
  return useThrottledValue(JSON.stringify([phase, heard, checked, staleBefore]), 1000);
}

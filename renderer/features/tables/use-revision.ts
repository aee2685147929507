import { useMemo } from 'react';
import { useWrites } from '../plans/open-plan.ts';
import { useOpenWorkspace } from '../workspace/store.ts';

/** A new object whenever what is shown should be read again: on request, after a write, or with a connection back. */
export function useRevision(refreshes: number): object {
  const { mappings, redis, sql } = useOpenWorkspace();
  const state = JSON.stringify([refreshes, useWrites(), mappings, !redis.lost, !sql?.lost]);
  return useMemo(() => ({ state }), [state]);
}

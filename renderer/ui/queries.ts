import { randomId } from '@mantine/hooks';
import { QueryClient } from '@tanstack/react-query';
import { type DependencyList, useEffect, useMemo } from 'react';

/** The backend is on this machine, and says when to read again: nothing is retried, timed or held for a network. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: Infinity, structuralSharing: false },
  },
});

/** Names one component's queries. They are aborted and forgotten when `deps` change, and on unmount. */
export function useQueryId(deps: DependencyList): string {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller's dependencies say which rows these are
  const id = useMemo(randomId, deps);
  useEffect(() => () => queries.removeQueries({ queryKey: [id] }), [id]);
  return id;
}

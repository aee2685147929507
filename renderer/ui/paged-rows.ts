import { randomId } from '@mantine/hooks';
import { QueryClient, useQueries } from '@tanstack/react-query';
import { type DependencyList, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { Page } from '../../shared/api/common.ts';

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

const PAGE = 200;
const LARGEST_PAGE = 1000;
const KEPT_PAGES = 25;

/** Rows of which only those in view need to be at hand. */
export interface RowSource<Row> {
  total: number;
  at(index: number): Row | undefined;
  /** Fetches rows, in view or not. */
  range?(first: number, last: number): Promise<Row[]>;
  /** Says which rows are in view. */
  want?(first: number, last: number): void;
  /** True until the first page has come. */
  loading?: boolean;
  error?: unknown;
  reload?(): void;
}

type FetchPage<Row> = (page: { offset: number; limit: number }, signal: AbortSignal) => Promise<Page<Row>>;

/**
 * Rows that the backend holds, fetched a page at a time as they come into view. New `deps` start from nothing.
 * A new `revision` fetches the pages in view again and shows the old ones meanwhile, so nothing flickers.
 */
export function usePagedRows<Row>(fetchPage: FetchPage<Row>, deps: DependencyList, revision?: unknown): RowSource<Row> {
  const id = useQueryId(deps);
  const [wanted, setWanted] = useState([0]);
  const askedAt = useRef(revision);
  const pageQuery = (number: number) => ({
    queryKey: [id, number],
    async queryFn({ signal }: { signal: AbortSignal }) {
      askedAt.current = revision;
      const { total, rows } = await fetchPage({ offset: number * PAGE, limit: PAGE }, signal);
      queries.setQueryData([id, 'total'], total);
      queries.removeQueries({
        queryKey: [id],
        predicate: ({ queryKey }) => Math.abs(Number(queryKey[1]) - number) > KEPT_PAGES,
      });
      return { rows, revision };
    },
  });
  const pages = useQueries({ queries: wanted.map(pageQuery) }, queries);
  // Revisions that come faster than pages do are skipped, not queued.
  useEffect(() => {
    for (const { data, error, isFetching, refetch } of pages) {
      if (!isFetching && (error ? askedAt.current : data?.revision) !== revision) void refetch();
    }
  });

  const want = useCallback((first: number, last: number) => {
    const next = [...new Set([Math.floor(first / PAGE), Math.floor(last / PAGE)])];
    setWanted((now) => (String(next) === String(now) ? now : next));
  }, []);

  const total = queries.getQueryData<number>([id, 'total']);
  const error = pages.find((page) => page.error)?.error;
  return {
    total: total ?? 0,
    at: (index) => queries.getQueryData<{ rows: Row[] }>([id, Math.floor(index / PAGE)])?.rows[index % PAGE],
    async range(first, last) {
      const rows: Row[] = [];
      for (let offset = first; offset <= last; offset += LARGEST_PAGE) {
        const page = { offset, limit: Math.min(LARGEST_PAGE, last + 1 - offset) };
        const read = ({ signal }: { signal: AbortSignal }) => fetchPage(page, signal);
        rows.push(...(await queries.fetchQuery({ queryKey: [id, page], queryFn: read, staleTime: 0 })).rows);
      }
      return rows;
    },
    want,
    loading: total === undefined && !error,
    error,
    reload: () => void queries.invalidateQueries({ queryKey: [id] }, { cancelRefetch: false }),
  };
}

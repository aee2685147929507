import { type DependencyList, useCallback, useEffect, useEffectEvent, useMemo, useReducer } from 'react';
import type { Page } from '../../shared/api/common.ts';

const PAGE = 200;
const LARGEST_PAGE = 1000;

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
  const [renders, render] = useReducer((count: number) => count + 1, 0);
  const cache = useMemo(
    () => ({
      pages: new Map<number, { rows: Row[]; revision: unknown }>(),
      wanted: [0],
      total: undefined as number | undefined,
      failure: undefined as { error: unknown; revision: unknown } | undefined,
      busy: false,
      controller: new AbortController(),
    }),
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller's dependencies say which rows these are
    deps,
  );
  useEffect(() => () => cache.controller.abort(), [cache]);

  // One request at a time: revisions that come faster than pages do are skipped, not queued.
  const fetchMissing = useEffectEvent(async () => {
    const isStale = (number: number) => !cache.pages.has(number) || cache.pages.get(number)?.revision !== revision;
    const number = cache.wanted.find(isStale);
    if (cache.busy || number === undefined || (cache.failure && cache.failure.revision === revision)) return;
    cache.busy = true;
    try {
      const { total, rows } = await fetchPage({ offset: number * PAGE, limit: PAGE }, cache.controller.signal);
      cache.pages.set(number, { rows, revision });
      cache.total = total;
      cache.failure = undefined;
      for (const far of cache.pages.keys()) if (Math.abs(far - number) > 25) cache.pages.delete(far);
    } catch (error) {
      cache.failure = { error, revision };
    }
    cache.busy = false;
    render();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these can leave a wanted page missing
  useEffect(() => void fetchMissing(), [cache, revision, renders]);

  const want = useCallback(
    (first: number, last: number) => {
      const wanted = [...new Set([Math.floor(first / PAGE), Math.floor(last / PAGE)])];
      if (String(wanted) === String(cache.wanted)) return;
      cache.wanted = wanted;
      render();
    },
    [cache],
  );

  return {
    total: cache.total ?? 0,
    at: (index) => cache.pages.get(Math.floor(index / PAGE))?.rows[index % PAGE],
    async range(first, last) {
      const rows: Row[] = [];
      for (let offset = first; offset <= last; offset += LARGEST_PAGE) {
        const limit = Math.min(LARGEST_PAGE, last + 1 - offset);
        rows.push(...(await fetchPage({ offset, limit }, cache.controller.signal)).rows);
      }
      return rows;
    },
    want,
    loading: cache.total === undefined && !cache.failure,
    error: cache.failure?.error,
    reload() {
      cache.failure = undefined;
      for (const page of cache.pages.values()) page.revision = Symbol('stale');
      render();
    },
  };
}

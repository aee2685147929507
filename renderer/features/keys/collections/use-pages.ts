import { useInfiniteQuery } from '@tanstack/react-query';
import { type DependencyList, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { EntryPage } from '../../../../shared/keys/values.ts';
import { queries, useQueryId } from '../../../ui/paged-rows.ts';
import { useBrowser } from '../store.ts';

/** More pages than this are read again only after the user's own edit, so that following a key stays gentle. */
const FOLLOWED_PAGES = 5;
const AHEAD = 40;

type ReadPage<Row> = (cursor: string | undefined, signal: AbortSignal) => Promise<EntryPage<Row>>;

/** A collection that is read by cursor, further as the user scrolls. A new `revision` reads the same pages again. */
export function usePages<Row extends { id: string }>(readPage: ReadPage<Row>, deps: DependencyList, revision: unknown) {
  const edits = useBrowser((browser) => browser.edits);
  const [lastInView, setLastInView] = useState(0);
  const askedAt = useRef(revision);
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = useInfiniteQuery(
    {
      queryKey: [useQueryId(deps)],
      async queryFn({ pageParam, signal }) {
        askedAt.current = revision;
        return { ...(await readPage(pageParam, signal)), revision, edits };
      },
      initialPageParam: undefined as string | undefined,
      getNextPageParam: ({ next }) => next,
    },
    queries,
  );
  // By id, since a scan may give an entry twice.
  const rows = useMemo(
    () => [...new Map(data?.pages.flatMap(({ entries }) => entries).map((row) => [row.id, row])).values()],
    [data],
  );
  const first = data?.pages[0];
  const paused = (data?.pages.length ?? 0) > FOLLOWED_PAGES;
  const wantsMore = hasNextPage && lastInView + AHEAD >= rows.length;

  useEffect(() => {
    if (isFetching || (error && askedAt.current === revision)) return;
    // Reading further comes first, or a key that never rests could never be read to its end.
    if (wantsMore && first?.edits === edits) void fetchNextPage();
    else if (first?.edits !== edits || (first.revision !== revision && !paused)) void refetch();
  });

  const want = useCallback((_: number, last: number) => setLastInView(last), []);
  const reload = (): void => void refetch();
  return { rows, more: hasNextPage, paused, want, reload, loading: !data || wantsMore, error: error as unknown };
}

export type Pages<Row extends { id: string }> = ReturnType<typeof usePages<Row>>;

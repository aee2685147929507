import { type DependencyList, useCallback, useEffect, useEffectEvent, useMemo, useReducer } from 'react';
import type { EntryPage } from '../../../../shared/keys/values.ts';
import { useBrowser } from '../store.ts';

/** More pages than this are read again only after the user's own edit, so that following a key stays gentle. */
const FOLLOWED_PAGES = 5;
const AHEAD = 40;

type ReadPage<Row> = (cursor: string | undefined, signal: AbortSignal) => Promise<EntryPage<Row>>;

interface Loaded<Row> {
  /** By id, since a scan may give an entry twice. */
  rows: Map<string, Row>;
  pages: number;
  next?: string;
  revision: unknown;
  edits: number;
}

/** A collection that is read by cursor, further as the user scrolls. A new `revision` reads the same pages again. */
export function usePages<Row extends { id: string }>(readPage: ReadPage<Row>, deps: DependencyList, revision: unknown) {
  const edits = useBrowser((browser) => browser.edits);
  const [renders, render] = useReducer((count: number) => count + 1, 0);
  const state = useMemo(
    () => ({
      loaded: undefined as Loaded<Row> | undefined,
      failure: undefined as { error: unknown; revision: unknown } | undefined,
      lastInView: 0,
      busy: false,
      controller: new AbortController(),
    }),
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller's dependencies say which rows these are
    deps,
  );
  useEffect(() => () => state.controller.abort(), [state]);

  const { loaded, failure } = state;
  const paused = loaded !== undefined && loaded.pages > FOLLOWED_PAGES;
  const stale = !loaded || loaded.edits !== edits || (loaded.revision !== revision && !paused);
  const wantsMore = loaded?.next !== undefined && state.lastInView + AHEAD >= loaded.rows.size;

  const read = useEffectEvent(async () => {
    if (state.busy || (failure && failure.revision === revision) || !(stale || wantsMore)) return;
    state.busy = true;
    // Reading further comes first, or a key that never rests could never be read to its end.
    const further = wantsMore && loaded?.edits === edits;
    const next: Loaded<Row> = further
      ? { ...loaded, rows: new Map(loaded.rows) }
      : { rows: new Map(), pages: 0, revision, edits };
    const pages = (loaded?.pages ?? 1) + (further ? 1 : 0);
    try {
      do {
        const page = await readPage(next.next, state.controller.signal);
        for (const row of page.entries) next.rows.set(row.id, row);
        next.next = page.next;
      } while (++next.pages < pages && next.next !== undefined);
      Object.assign(state, { loaded: next, failure: undefined });
    } catch (error) {
      state.failure = { error, revision };
    }
    state.busy = false;
    render();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these can call for another read
  useEffect(() => void read(), [state, revision, edits, renders]);

  const want = useCallback(
    (_: number, last: number) => {
      state.lastInView = last;
      if (last + AHEAD >= (state.loaded?.rows.size ?? 0)) render();
    },
    [state],
  );
  const rows = useMemo(() => [...(loaded?.rows.values() ?? [])], [loaded]);
  function reload() {
    state.failure = undefined;
    render();
  }
  return {
    rows,
    more: loaded?.next !== undefined,
    paused,
    want,
    reload,
    loading: !loaded || wantsMore,
    error: failure?.error,
  };
}

export type Pages<Row extends { id: string }> = ReturnType<typeof usePages<Row>>;

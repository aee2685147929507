import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { Arrangement, ListingState } from '../../../../shared/keys/listing.ts';
import { api } from '../../../api/client.ts';
import { usePagedRows } from '../../../ui/paged-rows.ts';
import { useBrowser, usePreferences } from '../store.ts';

/** How long to rest before taking in more keys. Laying out millions takes a while, and then the rest is longer. */
const REST_MS = { scanning: 200, settled: 600 };
const REST_PER_WORK = 3;
/** Times to live run down, and keys expire, without a word from the server. */
const REREAD_MS = 15_000;

/** What the backend's rows were last laid out from. */
export interface Layout {
  listing: ListingState;
  arrangement: Arrangement;
  edits: number;
  restUntil: number;
  error?: unknown;
}

/** The rows of a listing. While `held`, keys that come and go wait, unless the user's own edit is the cause. */
export function useKeyRows(listing: ListingState, held: boolean) {
  const { toggled, filter, edits } = useBrowser();
  const { tree, separator, live } = usePreferences();
  const expanded = filter.search !== '';
  const arrangement = useMemo(
    () => ({ separator: tree ? separator : null, expanded, toggled }),
    [tree, separator, expanded, toggled],
  );
  const [layout, setLayout] = useState<Layout>();
  const busy = useRef(false);

  const replaced = layout?.listing.id !== listing.id || layout.edits !== edits;
  const behind = replaced || layout.listing.revision !== listing.revision;
  const arrange = useEffectEvent(async (latest: boolean) => {
    if (busy.current) return;
    busy.current = true;
    const startedAt = Date.now();
    const error = await api.keys.arrange({ listing: listing.id, arrangement, latest }).then(
      () => undefined,
      (failure) => failure,
    );
    const rest = Math.max(
      REST_MS[listing.phase === 'scanning' ? 'scanning' : 'settled'],
      REST_PER_WORK * (Date.now() - startedAt),
    );
    busy.current = false;
    setLayout({
      listing: latest || !layout ? listing : layout.listing,
      arrangement,
      edits,
      restUntil: Date.now() + rest,
      error,
    });
  });

  const ended = layout?.listing.phase !== listing.phase;
  useEffect(() => {
    if (replaced || layout?.arrangement !== arrangement) return void arrange(replaced || !held);
    if (!behind || held) return;
    const timer = setTimeout(() => arrange(true), ended ? 0 : layout.restUntil - Date.now());
    return () => clearTimeout(timer);
  }, [layout, arrangement, replaced, behind, ended, held]);

  const rows = usePagedRows(
    async (page, signal) => {
      if (layout?.error) throw layout.error;
      return layout ? api.keys.rows({ listing: layout.listing.id, page }, { signal }) : { total: 0, rows: [] };
    },
    [],
    layout,
  );
  const reread = useEffectEvent(() => document.hidden || rows.reload?.());
  useEffect(() => {
    const timer = live ? setInterval(() => reread(), REREAD_MS) : undefined;
    return () => clearInterval(timer);
  }, [live]);

  const complete = layout?.listing.phase === 'done';
  const settled = listing.found === 0 && listing.phase !== 'scanning';
  return { rows: { ...rows, loading: rows.total === 0 && !settled }, behind, complete, layout };
}

import { useEffect, useRef } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { api } from '../../../api/client.ts';
import type { DataTableHandle } from '../../../ui/DataTable.tsx';
import { openFoldersOf, openKey } from '../store.ts';
import type { Layout } from './key-rows.ts';

/** Brings a key that was opened from elsewhere into view, once. `pick` opens one from the table, where it is in view. */
export function useRevealKey(layout: Layout | undefined, key: Bytes | undefined, total: number) {
  const table = useRef<DataTableHandle>(null);
  const inView = useRef<Bytes>(undefined);

  useEffect(() => {
    if (key !== undefined && key !== inView.current) openFoldersOf(key);
  }, [key]);

  useEffect(() => {
    if (!layout || key === undefined || key === inView.current) return;
    const leaving = new AbortController();
    api.keys.locate({ listing: layout.listing.id, key }, { signal: leaving.signal }).then(
      (place) => {
        // Other totals mean that the rows on screen are about to be replaced.
        if (place.index < 0 || place.total !== total) return;
        // Until the scan ends, keys that are still to come move it.
        if (layout.listing.phase !== 'scanning') inView.current = key;
        table.current?.reveal(place.index);
      },
      // The table itself reports a listing that cannot be read.
      () => {},
    );
    return () => leaving.abort();
  }, [layout, key, total]);

  function pick(picked: Bytes) {
    inView.current = picked;
    openKey(picked);
  }

  return { table, pick };
}

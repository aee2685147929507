import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { KeyFilter, ListingState, Selection } from '../../../shared/keys/listing.ts';
import { api, follow } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useWorkspace } from '../workspace/store.ts';

/** How the user likes to browse, in any workspace. */
export const usePreferences = create(
  persist(() => ({ tree: true, separator: ':', live: true }), { name: 'keyrow.keys', version: 1 }),
);

interface Browser {
  filter: Omit<KeyFilter, 'live'>;
  toggled: Bytes[];
  listing?: ListingState;
  error?: unknown;
  /** Grows with each change that the user makes here, which is shown at once. */
  edits: number;
}

const START: Browser = { filter: { search: '', glob: false }, toggled: [], edits: 0 };

/** A refresh leaves the old rows up for this long, so that a quick one does not lose the user's place. */
const OVERLAP_MS = 1000;

const DEEPEST_OPENED = 32;

export const useBrowser = create<Browser>(() => START);

const streams = { shown: () => {}, coming: () => {} };

/** Scans again. The listing outlives the screen, so that a long scan is not lost by looking elsewhere. */
export function scan({ overlap = false } = {}): void {
  streams.coming();
  const showAt = Date.now() + (overlap ? OVERLAP_MS : 0);
  const filter = { ...useBrowser.getState().filter, live: usePreferences.getState().live };
  const show = (state: Pick<Browser, 'listing' | 'error'>) => {
    if (streams.shown !== close) {
      streams.shown();
      streams.shown = close;
      streams.coming = () => {};
    }
    useBrowser.setState(state);
  };
  const close = follow(
    (options) => api.keys.browse(filter, options),
    (listing) => {
      if (listing.phase !== 'scanning' || Date.now() >= showAt) show({ listing, error: undefined });
    },
    (error) => show({ listing: undefined, error }),
  );
  streams.coming = close;
}

export const refresh = (): void => scan({ overlap: true });

/** The selection in the list that is shown now. A refresh may have replaced the list while a dialog was open. */
export function asShownNow(selection: Selection): Selection {
  const id = useBrowser.getState().listing?.id;
  return 'listing' in selection && id ? { ...selection, listing: id } : selection;
}

export function setFilter(change: Partial<Browser['filter']>): void {
  const { filter, toggled } = useBrowser.getState();
  const next = { ...filter, ...change };
  if (JSON.stringify(next) === JSON.stringify(filter)) return;
  useBrowser.setState({ filter: next, toggled: next.search === filter.search ? toggled : [] });
  scan();
}

export function toggleFolder(prefix: Bytes): void {
  useBrowser.setState(({ toggled }) => ({
    toggled: toggled.includes(prefix) ? toggled.filter((other) => other !== prefix) : [...toggled, prefix],
  }));
}

export function openFoldersOf(key: Bytes): void {
  const separator = utf8(usePreferences.getState().separator);
  const { filter, toggled } = useBrowser.getState();
  // A search starts with every folder open.
  if (filter.search !== '' || separator === '') return;
  const parts = key.split(separator, DEEPEST_OPENED + 1).slice(0, -1);
  const prefixes = parts.map((_, last) => `${parts.slice(0, last + 1).join(separator)}${separator}` as Bytes);
  useBrowser.setState({ toggled: [...new Set([...toggled, ...prefixes])] });
}

export const openKey = (key: Bytes): void => navigate('keys', { key });

export const noteEdit = (): void => useBrowser.setState(({ edits }) => ({ edits: edits + 1 }));

export const useReadOnly = (): boolean => useWorkspace(({ workspace }) => workspace?.redis.readOnly ?? true);

useWorkspace.subscribe((now, before) => {
  if (now.workspace?.id !== before.workspace?.id) {
    streams.coming();
    streams.shown();
    useBrowser.setState(START, true);
  } else if (before.workspace?.redis.lost && !now.workspace?.redis.lost && useBrowser.getState().listing) {
    refresh();
    noteEdit();
  }
});

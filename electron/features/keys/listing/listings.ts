import { KeyrowError } from '../../../../shared/errors.ts';
import type { KeyFilter, ListingState } from '../../../../shared/keys/listing.ts';
import { perWorkspace, type Workspace } from '../../../workspace/workspace.ts';
import { whileOpen } from '../while-open.ts';
import { Listing } from './listing.ts';

const listingsOf = perWorkspace(() => new Map<string, Listing>());

/** Holds a listing, and streams its state, until the caller goes away. */
export function browse(workspace: Workspace, filter: KeyFilter, signal?: AbortSignal): AsyncGenerator<ListingState> {
  return whileOpen(workspace, signal, async function* (open) {
    const listing = new Listing(workspace, filter, open);
    const listings = listingsOf(workspace);
    listings.set(listing.id, listing);
    open.addEventListener('abort', () => listings.delete(listing.id));
    // The first state waits for the first batch, since the second would come a whole frame later.
    await listing.started;
    yield* listing.changed.follow(() => listing.state, open);
  });
}

export function listingOf(workspace: Workspace, id: string): Listing {
  const listing = listingsOf(workspace).get(id);
  if (!listing) throw new KeyrowError('invalid', 'This list of keys is no longer held. Refresh it.');
  return listing;
}

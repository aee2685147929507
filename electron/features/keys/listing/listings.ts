import { KeyrowError } from '../../../../shared/errors.ts';
import type { KeyFilter, ListingState } from '../../../../shared/keys/listing.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';
import { whileOpen } from '../while-open.ts';
import { Listing } from './listing.ts';

/** The lists of keys that the window has open. */
export function createListings(sources: Sources) {
  const listings = new Map<string, Listing>();

  /** Holds a listing, and streams its state, until the caller goes away. */
  function browse(filter: KeyFilter, signal?: AbortSignal): AsyncGenerator<ListingState> {
    return whileOpen(sources.workspace, signal, async function* (open) {
      const listing = new Listing(sources, filter, open);
      listings.set(listing.id, listing);
      open.addEventListener('abort', () => listings.delete(listing.id));
      // The first state waits for the first batch, since the second would come a whole frame later.
      await listing.started;
      yield* listing.changed.follow(() => listing.state, open);
    });
  }

  function get(id: string): Listing {
    const listing = listings.get(id);
    if (!listing) throw new KeyrowError('invalid', msg('keys.listKeysNoLongerHeld'));
    return listing;
  }

  return { browse, get };
}

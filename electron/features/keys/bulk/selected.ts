import type { Bytes } from '../../../../shared/bytes.ts';
import type { Selection } from '../../../../shared/keys/listing.ts';
import { counted } from '../../../../shared/wording.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { labelOf } from '../cells.ts';
import { type KeyState, statesOf } from '../key-state.ts';
import type { Listing } from '../listing/listing.ts';
import { keyOf } from '../listing/names.ts';

export const KEYS_AT_ONCE = 250;

export interface Selected {
  /** Such as "user:1" or "41 keys in user:". */
  description: string;
  /** Whether they come from a scan that did not reach every key. */
  partial: boolean;
  batches(): AsyncGenerator<{ states: KeyState[]; progress: number }>;
}

/** Fixes which keys a selection means. Those that are found later are no part of it. */
export async function selected(
  { redis, listings }: { redis: RedisStore; listings: { get(id: string): Listing } },
  selection: Selection,
  signal?: AbortSignal,
): Promise<Selected> {
  const listing = 'listing' in selection ? listings.get(selection.listing) : undefined;
  const folder = 'listing' in selection ? selection.folder : undefined;
  const partial = listing !== undefined && listing.state.phase !== 'done';
  const names =
    'keys' in selection ? [...new Set<string>(selection.keys)] : ((await listing?.names(folder, signal)) ?? []);
  const only = names.length === 1 && !listing ? (names[0] as Bytes) : undefined;
  const where = folder === undefined ? '' : ` in ${labelOf(folder)}`;
  return {
    description: only === undefined ? counted(names.length, 'key') + where : labelOf(only),
    partial,
    async *batches() {
      for (let at = 0; at < names.length; at += KEYS_AT_ONCE) {
        signal?.throwIfAborted();
        const states = await statesOf(redis, names.slice(at, at + KEYS_AT_ONCE).map(keyOf));
        yield { states, progress: at / names.length };
      }
    },
  };
}

import type { Bytes } from '../../../../shared/bytes.ts';
import type { Selection } from '../../../../shared/keys/listing.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { labelOf } from '../cells.ts';
import { type KeyState, statesOf } from '../key-state.ts';
import type { Listing } from '../listing/listing.ts';
import { keyOf } from '../listing/names.ts';

export const KEYS_AT_ONCE = 250;

export interface Selected {
  /** Such as "user:1" or "41 keys in user:". */
  description: Message;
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
  const keys = msg('common.keys', { count: names.length });
  const many = folder === undefined ? keys : msg('keys.inFolder', { keys, folder: labelOf(folder) });
  return {
    description: only === undefined ? many : labelOf(only),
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

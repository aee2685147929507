import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { ListingState } from '../../../shared/keys/listing.ts';
import { listenToKeys } from '../../pipeline/changes/key-events.ts';
import { missingFlags } from '../../pipeline/changes/key-events-flags.ts';
import { perWorkspace, type Workspace } from '../../workspace/workspace.ts';

export type UpdateState = Pick<ListingState, 'updates' | 'missingFlags'>;

interface Follower {
  /** `exists` is absent where only the server can tell. */
  touched(key: Bytes, exists?: boolean): void;
  updateStateChanged(state: UpdateState): void;
}

const REMOVALS = new Set(['del', 'expired', 'evicted', 'rename_from', 'move_from']);
const followersOf = perWorkspace(() => new Set<Follower>());

/** Tells followers of an edit made here, which they would not hear of where notifications are off. */
export function announceEdit(workspace: Workspace, keys: Bytes[]): void {
  for (const follower of followersOf(workspace)) for (const key of keys) follower.touched(key);
}

async function listen(workspace: Workspace, follower: Follower, signal: AbortSignal): Promise<void> {
  const flags = await missingFlags(workspace.redis);
  if (flags?.missing) follower.updateStateChanged({ updates: 'disabled', missingFlags: flags.missing });
  if (flags?.missing.includes('K') || signal.aborted) return;

  let silent = flags === undefined;
  let missed = false;
  const subscription = await listenToKeys(workspace, '*' as Bytes, {
    event({ key, event }) {
      if (event === 'keymiss') return;
      if (silent && !missed) follower.updateStateChanged({ updates: 'live' });
      silent = false;
      follower.touched(key, !REMOVALS.has(event));
    },
    gap() {
      missed = true;
      follower.updateStateChanged({ updates: 'missed' });
    },
  });
  if (signal.aborted) return subscription.close();
  signal.addEventListener('abort', subscription.close);
  if (!missed && !flags?.missing) follower.updateStateChanged({ updates: silent ? 'silent' : 'live' });
}

/** Reports edits made here and, if `live`, by others, from when this resolves until `signal` aborts. Never rejects. */
export async function followKeys(workspace: Workspace, live: boolean, follower: Follower, signal: AbortSignal) {
  const followers = followersOf(workspace);
  followers.add(follower);
  signal.addEventListener('abort', () => followers.delete(follower));
  if (!live) return;
  // Browsing goes on for an account that may not subscribe.
  await listen(workspace, follower, signal).catch((error) =>
    follower.updateStateChanged({ updates: hasCode(error, 'connection') ? 'missed' : 'silent' }),
  );
}

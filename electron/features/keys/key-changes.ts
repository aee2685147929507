import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { ListingState } from '../../../shared/keys/listing.ts';
import { missingFlags } from '../../pipeline/changes/key-events-flags.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export type UpdateState = Pick<ListingState, 'updates' | 'missingFlags'>;

interface Follower {
  /** `exists` is absent where only the server can tell. */
  touched(key: Bytes, exists?: boolean): void;
  updateStateChanged(state: UpdateState): void;
}

const REMOVALS = new Set(['del', 'expired', 'evicted', 'rename_from', 'move_from']);

async function listen({ workspace, keyEvents }: Sources, follower: Follower, signal: AbortSignal): Promise<void> {
  const flags = await missingFlags(workspace.redis);
  if (flags?.missing) follower.updateStateChanged({ updates: 'disabled', missingFlags: flags.missing });
  if (flags?.missing.includes('K') || signal.aborted) return;

  let silent = flags === undefined;
  let missed = false;
  const subscription = await keyEvents.listen('*' as Bytes, {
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
export async function followKeys(sources: Sources, live: boolean, follower: Follower, signal: AbortSignal) {
  const { events } = sources.workspace;
  const edited = (keys: Bytes[]) => {
    for (const key of keys) follower.touched(key);
  };
  events.on('keysEdited', edited);
  signal.addEventListener('abort', () => events.off('keysEdited', edited));
  if (!live) return;
  // Browsing goes on for an account that may not subscribe.
  await listen(sources, follower, signal).catch((error) =>
    follower.updateStateChanged({ updates: hasCode(error, 'connection') ? 'missed' : 'silent' }),
  );
}

/** Runs a stream with a signal that aborts however it ends: by the caller, by itself, or with the workspace. */
export async function* whileOpen<Event>(
  workspace: Workspace,
  signal: AbortSignal | undefined,
  stream: (open: AbortSignal) => AsyncIterable<Event>,
): AsyncGenerator<Event> {
  const ended = new AbortController();
  const open = AbortSignal.any([ended.signal, workspace.closing, ...(signal ? [signal] : [])]);
  try {
    if (!open.aborted) yield* stream(open);
  } finally {
    ended.abort();
  }
}

import { setTimeout } from 'node:timers/promises';
import type { Bytes } from '../../../../shared/bytes.ts';
import { Changed } from '../../../../shared/changed.ts';
import { hasCode } from '../../../../shared/errors.ts';
import type { KeyInfo } from '../../../../shared/keys/values.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import { cellOf, readName } from '../cells.ts';
import { followKeys, type UpdateState, whileOpen } from '../key-changes.ts';
import { type KeyState, stateOf } from '../key-state.ts';

const POLL_MS = 2000;
/** Leaves the window time to read a key that never stops changing. */
const REST_MS = 350;
/** A flush or a read by a consumer group sends no notification, so even a key that is listened to is looked at. */
const POLLS_PER_LOOK_WHILE_LIVE = 5;
/** A longer string is not read again unless something says that it changed. */
const POLLED_BYTES = 64 * 1024;

const isLargeAndAlike = (now: KeyState, last: KeyState | undefined): boolean =>
  now.type === 'string' &&
  (now.length ?? 0) > POLLED_BYTES &&
  now.length === last?.length &&
  Math.abs((now.expiresAt ?? 0) - (last?.expiresAt ?? 0)) < 1000;

/** A key's state now and whenever it may have changed: by notification where there are any, else by polling. */
export function watchKey(
  sources: Sources,
  { key, decoder, live }: { key: Bytes; decoder?: string; live: boolean },
  signal?: AbortSignal,
): AsyncGenerator<KeyInfo> {
  const { workspace } = sources;
  return whileOpen(workspace, signal, async function* (open) {
    const changed = new Changed();
    let heard = false;
    let pollsPerLook = 1;
    let polls = 0;
    const touched = (other: Bytes) => {
      if (other !== key) return;
      heard = true;
      changed.notify();
    };
    const updateStateChanged = ({ updates }: UpdateState) => {
      pollsPerLook = updates === 'live' ? POLLS_PER_LOOK_WHILE_LIVE : 1;
    };
    void followKeys(sources, live, { touched, updateStateChanged }, open);
    const timer = live ? setInterval(() => polls++ % pollsPerLook === 0 && changed.notify(), POLL_MS) : undefined;
    open.addEventListener('abort', () => clearInterval(timer));

    let last: KeyState | undefined;
    for await (const certain of changed.follow(() => heard, open)) {
      heard = false;
      const state = await stateOf(workspace.redis, key).catch((error) => {
        // A later poll finds the server again, and the window says meanwhile that it is away.
        if (!last || !hasCode(error, 'connection')) throw error;
      });
      if (!state || (!certain && isLargeAndAlike(state, last))) continue;
      last = state;
      const { type, expiresAt, length, memory } = state;
      const fieldExpiry = type === 'hash' && hasFieldExpiry(workspace.redis);
      yield { name: cellOf(readName(key, decoder)), type, expiresAt, length, memory, fieldExpiry };
      await setTimeout(REST_MS);
    }
  });
}

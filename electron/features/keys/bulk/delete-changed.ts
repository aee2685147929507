import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Plan } from '../../../pipeline/repair/plan.ts';
import { signatureOn } from '../../../stores/redis/signed-removals.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { transact } from '../../../stores/redis/transaction.ts';
import { labelOf } from '../cells.ts';
import type { Image } from '../images/contents.ts';
import { readImage, readOf, settable, withElements } from '../images/read.ts';
import { replaceKey, undoLimits } from '../images/replace.ts';
import { type KeyState, stateOf } from '../key-state.ts';
import { figureOf } from '../replies.ts';
import { removeUnguarded, type UnguardedRemoval } from '../unguarded-removal.ts';

/** Reads a key and deletes it in one step. If it has just become another type, it is kept as the server dumps it. */
async function take(redis: RedisStore, state: KeyState, { key, contents }: Image): Promise<Image | undefined> {
  const [type, ttl, elements = null, dump] = await transact(redis, key, [
    ['TYPE', key],
    ['PTTL', key],
    readOf(state),
    ['DUMP', key],
    ...signatureOn(key),
    ['UNLINK', key],
  ]);
  if (typeof dump !== 'string') return undefined;
  const last = type === state.type ? withElements(contents, elements) : undefined;
  const ttlMs = figureOf(ttl);
  const expiresAt = ttlMs === undefined ? undefined : settable(Date.now() + ttlMs);
  return { key, expiresAt, contents: last ?? { type: 'module', name: String(type), dump } };
}

async function* removalsOf(redis: RedisStore, keys: Bytes[]): AsyncGenerator<UnguardedRemoval> {
  const limitOf = undoLimits(redis);
  for (const key of keys) {
    const state = await stateOf(redis, key);
    const limit = await limitOf(state);
    if (limit) throw new KeyrowError('refused', msg('keys.previewAgain', { limit }));
    const image = await readImage(redis, state);
    if (!image) continue;
    const make = () => take(redis, state, image).then((last) => last && replaceKey(redis, key, last));
    yield { recent: replaceKey(redis, key, image), make };
  }
}

/** Deletes the keys that a deletion skipped, as they are now, and resolves to the run. */
export function deleteChanged(plan: Plan): Promise<string | null> {
  const keys = [...plan.changesThatWere('skipped')].flatMap((change) =>
    change.side === 'redis' && change.view.action === 'evict' ? [change.forward.key] : [],
  );
  const what = keys.length === 1 ? keys.map(labelOf).join() : msg('common.keys', { count: keys.length });
  return removeUnguarded(plan.workspace, msg('keys.delete', { key: what }), removalsOf(plan.workspace.redis, keys));
}

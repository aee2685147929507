import { KeyrowError } from '../../../shared/errors.ts';
import { counted } from '../../../shared/wording.ts';
import { Journal } from '../../history/journal.ts';
import { signatureOn } from '../../redis/signed-removals.ts';
import type { RedisStore } from '../../redis/store.ts';
import { transact } from '../../redis/transaction.ts';
import { announceChanges } from '../../repair/apply.ts';
import type { Plan } from '../../repair/plan.ts';
import { prepareStamps } from '../../repair/stamps.ts';
import { labelOf } from '../cells.ts';
import type { Image } from '../images/contents.ts';
import { readImage, readOf, settable, withElements } from '../images/read.ts';
import { replaceKey, undoLimits } from '../images/replace.ts';
import { announceEdit } from '../key-changes.ts';
import { type KeyState, stateOf } from '../key-state.ts';
import { figureOf } from '../replies.ts';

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

/**
 * Deletes the keys that a deletion skipped, whatever they hold by now, and resolves to the run. A key that never rests
 * cannot be recorded exactly before it goes, so a recent copy is recorded first, and then replaced by the last one.
 */
export async function deleteChanged(plan: Plan): Promise<string | null> {
  const { workspace } = plan;
  const { redis } = workspace;
  const keys = [...plan.changesThatWere('skipped')].flatMap((change) =>
    change.side === 'redis' && change.view.action === 'evict' ? [change.forward.key] : [],
  );
  const what = keys.length === 1 ? keys.map(labelOf).join() : counted(keys.length, 'key');
  const journal = await Journal.start(workspace.host, { title: `Delete ${what}`, targets: plan.summary.targets });
  const limitOf = undoLimits(redis);
  try {
    for (const key of keys) {
      const state = await stateOf(redis, key);
      const limit = await limitOf(state);
      if (limit) throw new KeyrowError('refused', `${limit} Preview again.`);
      const recent = await readImage(redis, state);
      if (!recent) continue;
      const intended = [replaceKey(redis, key, recent)];
      const settleRecent = await journal.intend(intended);
      const completeStamps = await prepareStamps(workspace, intended);
      const last = await take(redis, state, recent);
      const made = last ? [replaceKey(redis, key, last)] : [];
      await completeStamps(made);
      await (await journal.intend(made))([...made.keys()]);
      await settleRecent([]);
      announceEdit(workspace, [key]);
      await announceChanges(workspace, made);
    }
  } catch (error) {
    await journal.finish({ cutShort: true });
    throw error;
  }
  return journal.finish();
}

import { hasCode } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { RedisChange } from '../../pipeline/history/change.ts';
import { Journal } from '../../pipeline/history/journal.ts';
import { announceChanges } from '../../pipeline/repair/apply.ts';
import { prepareStamps } from '../../pipeline/repair/stamps.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface UnguardedRemoval {
  /** The removal as it would have been a moment ago. */
  recent: RedisChange;
  /** Reads and removes in one step, and gives what that did. Undefined if there was nothing to remove. */
  make(): Promise<RedisChange | undefined>;
}

/**
 * Removes values whatever they hold by now, and resolves to the run. A value that never rests cannot be recorded exactly
 * before it goes, so a recent copy is recorded first, in case of a crash, and then replaced by the last one.
 */
export async function removeUnguarded(
  workspace: Workspace,
  title: Message,
  removals: Iterable<UnguardedRemoval> | AsyncIterable<UnguardedRemoval>,
): Promise<string | null> {
  const targets = [{ side: 'redis' as const, server: workspace.redis.label }];
  const journal = await Journal.start(workspace.host, { title, targets });
  try {
    for await (const { recent, make } of removals) {
      const confirmRecent = await journal.intend([recent]);
      const completeStamps = await prepareStamps(workspace, [recent]);
      const last = await make().catch(async (error) => {
        if (!hasCode(error, 'connection')) await confirmRecent([]);
        throw error;
      });
      const made = last ? [last] : [];
      await (await journal.intend(made))([...made.keys()]);
      await confirmRecent([]);
      await completeStamps(made);
      workspace.events.emit('keysEdited', [recent.forward.key]);
      await announceChanges(workspace, made);
    }
  } catch (error) {
    await journal.finish({ cutShort: true });
    throw error;
  }
  return journal.finish();
}

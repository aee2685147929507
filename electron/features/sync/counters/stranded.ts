import type { Check } from '../../../../shared/engines.ts';
import { joined, msg } from '../../../../shared/messages/message.ts';
import { unpack } from '../../../pipeline/repair/state-format.ts';
import { entriesOfKind } from '../../../stores/sql/engine-state.ts';
import { isLockInUse } from '../../../stores/sql/named-lock.ts';
import { requireSql } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { type Checkpoint, type EngineSettings, hasEngine, SavedState } from '../saved-state.ts';
import { Staging } from './staging.ts';

/**
 * An engine is known by its table and templates, and adds only the amounts that it staged itself. So those of one that
 * broke off mid-flush, and whose settings were then changed, would stay in Redis unseen.
 */
export async function checkStranded(workspace: Workspace, settings: EngineSettings): Promise<Check[]> {
  const sql = requireSql(workspace);
  const draining = [settings, ...Object.values(workspace.settings.mappings)].filter(
    ({ counters }) => counters === 'drain',
  );
  const known = draining.filter(hasEngine).map((one) => new SavedState(workspace, one).id);
  for (const [id, checkpoint] of await entriesOfKind(sql, 'checkpoint')) {
    if (known.includes(id) || !unpack<Checkpoint>(checkpoint).drains) continue;
    const staging = new Staging(workspace.redis, 'hash', id);
    for await (const [staged] of staging.leftovers()) {
      if (!staged) continue;
      // An engine that runs elsewhere finishes its own flush, and may just have done so.
      if ((await isLockInUse(sql, id)) || (await staging.exist([staged.key])).includes(false)) break;
      const problem = msg('sync.flushUnderAnotherTable');
      const cure = msg('sync.restoreSettings', { pattern: staging.pattern });
      return [{ title: msg('sync.noStrandedAmounts'), status: 'failed', detail: joined([problem, cure]) }];
    }
  }
  return [];
}

import { DateTime } from 'luxon';
import type { Expiry } from '../../../../shared/keys/edits.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { Plan, type Planning } from '../../../pipeline/repair/plan.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { KeyTitle } from '../editing/editor.ts';
import { momentOf } from '../editing/editor.ts';
import { expiryChanges } from '../editing/expiry.ts';
import { leaveKey, Replacements } from './replacements.ts';
import type { Selected } from './selected.ts';
import { warnOfOwnKeys } from './warnings.ts';

function planFor(workspace: Workspace, title: KeyTitle, keys: Selected): Plan {
  const plan = new Plan(workspace, msg(title, { key: keys.description }));
  if (keys.partial) plan.warnings.push(msg('keys.scanNotCoveredEveryKey'));
  return plan;
}

export async function* planDelete(workspace: Workspace, keys: Selected): Planning {
  const plan = planFor(workspace, 'keys.delete', keys);
  const replacements = new Replacements(plan);
  for await (const { states, progress } of keys.batches()) {
    warnOfOwnKeys(plan, states);
    await replacements.add(states);
    yield progress;
  }
  return plan;
}

export async function* planExpiry(workspace: Workspace, keys: Selected, expiry: Expiry): Planning {
  const expiresAt = momentOf(expiry);
  const plan = planFor(workspace, expiry ? 'keys.setExpiry' : 'keys.removeExpiry', keys);
  if (expiresAt !== undefined) {
    // Digits alone read the same in every language.
    const moment = DateTime.fromMillis(expiresAt).toFormat('yyyy-MM-dd HH:mm:ss ZZ', { locale: 'en' });
    plan.warnings.push(msg('keys.keysExpire', { moment }));
  }
  const changeOf = await expiryChanges(workspace.redis);
  for await (const { states, progress } of keys.batches()) {
    warnOfOwnKeys(plan, states);
    for (const state of states) {
      if (state.failure || state.type === 'none') leaveKey(plan, state, state.failure ?? msg('keys.itNoLongerExists'));
      else if (!expiry && state.expiresAt === undefined) leaveKey(plan, state, msg('keys.itHasNoExpiry'));
      else plan.add(changeOf(state, expiresAt));
    }
    yield progress;
  }
  return plan;
}

import type { Outcome } from '../../../shared/changes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { holdsList, isCacheOnly, type MappingSettings, type Side } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { sideName } from '../../ui/marks.tsx';
import { ensureTruth } from '../mappings/truth.tsx';
import { openPlan } from '../plans/open-plan.ts';
import { settleMsOf } from './store.ts';
import { t } from './text.ts';

export const refOf = ({ key, member }: RecordRef): RecordRef => ({ key, member });

/** Without `records`, the whole mapping. */
export async function reconcile(mapping: string, records?: RecordRef[]): Promise<Outcome | undefined> {
  const truth = await ensureTruth(mapping);
  if (!truth) return undefined;
  return openPlan({
    title: t('reconcileTitle', { name: mapping }),
    offersDeletes: truth === 'redis',
    plan: (signal, { deletes }) =>
      api.repair.reconcile({ mapping, refs: records?.map(refOf), deletes, settleMs: settleMsOf() }, { signal }),
  });
}

/** One plan after another, until the user declines one. */
export async function reconcileEach(mappings: string[]): Promise<void> {
  for (const mapping of mappings) if (!(await reconcile(mapping))) return;
}

/** Only the application can write a list or related rows, and nothing that is beyond one row is saved to SQL. */
export function canCopy(settings: Partial<MappingSettings> = {}, to: Side): boolean {
  if (to === 'sql') return !isCacheOnly(settings);
  return !holdsList(settings) && Object.values(settings.related ?? {}).every(({ count }) => count);
}

export async function copy(mapping: string, to: Side, records?: RecordRef[]): Promise<Outcome | undefined> {
  if (!(await ensureTruth(mapping))) return undefined;
  return openPlan({
    title: t('copyTitle', { name: mapping, side: sideName(to) }),
    plan: (signal) => api.repair.copy({ mapping, refs: records?.map(refOf), to }, { signal }),
  });
}

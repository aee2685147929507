import { ACTIONS, KEY_ACTS, type PlanSummary } from '../../../shared/changes.ts';
import { formatList } from '../../ui/format.ts';
import { t } from './text.ts';

/** "Evict 41 keys and write 2 keys". `members` says that the records are fields or members, not whole keys. */
export function nameActs(counts: PlanSummary['acts'], members: boolean): string {
  const names = [...KEY_ACTS, ...ACTIONS].flatMap((act) => {
    const count = counts[act];
    const name = members && (act === 'evict' || act === 'write') ? (`${act}Member` as const) : act;
    return count ? [t(`acts.${name}`, { count })] : [];
  });
  return formatList(names).replace(/^./, (first) => first.toUpperCase());
}

import type { Action, PlanSummary } from '../../../shared/changes.ts';
import { formatList } from '../../ui/format.ts';
import { t } from './text.ts';

const ACTIONS: Action[] = ['evict', 'write', 'insert', 'update', 'delete'];

/** "Evict 41 keys and write 2 keys". `members` says that the records are fields or members, not whole keys. */
export function nameActs(counts: PlanSummary['counts'], members: boolean): string {
  const acts = ACTIONS.flatMap((action) => {
    const count = counts[action];
    const act = members && (action === 'evict' || action === 'write') ? (`${action}Member` as const) : action;
    return count ? [t(`acts.${act}`, { count })] : [];
  });
  return formatList(acts).replace(/^./, (first) => first.toUpperCase());
}

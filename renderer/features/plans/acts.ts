import { ACTIONS, type Action, type PlanSummary } from '../../../shared/changes.ts';
import { formatList } from '../../ui/format.ts';
import { t } from './text.ts';

/** A caller's own words for some actions: in a change's row, and on the button. */
export type Wording = Partial<Record<Action, { row: string; act(count: number): string }>>;

/** "Evict 41 keys and write 2 keys". `members` says that the records are fields or members, not whole keys. */
export function nameActs(counts: PlanSummary['counts'], members: boolean, wording?: Wording): string {
  const acts = ACTIONS.flatMap((action) => {
    const count = counts[action];
    const act = members && (action === 'evict' || action === 'write') ? (`${action}Member` as const) : action;
    return count ? [wording?.[action]?.act(count) ?? t(`acts.${act}`, { count })] : [];
  });
  return formatList(acts).replace(/^./, (first) => first.toUpperCase());
}

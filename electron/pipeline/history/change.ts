import type { Bytes } from '../../../shared/bytes.ts';
import type { Act, ChangeView } from '../../../shared/changes.ts';
import type { GuardCheck, GuardedChange } from '../../stores/redis/guarded-change.ts';
import type { Command } from '../../stores/redis/store.ts';
import type { Cell } from '../../stores/sql/database.ts';
import type { RowWrite } from '../../stores/sql/row-write.ts';
import { abridged } from '../compare/abridged.ts';

/**
 * What a change was worked out from, on the other side. Manual changes are skipped if it no longer holds. Engines, who
 * hear of every later change, check it only where it is `essential`: where a late write would do harm.
 */
type Basis<Evidence> = Evidence & { essential: boolean };

/** Plain data, a `RecordChange` or its `Reversal`: plans and History store changes as JSON. */
export interface RedisChange {
  side: 'redis';
  view: ChangeView;
  forward: GuardedChange;
  /** Takes `forward` back; its checks describe the state that `forward` leaves. Absent if it cannot be undone. */
  backward?: GuardedChange;
  /** Takes `backward` back, where `forward` is not guarded on all that it moves. */
  redo?: GuardedChange;
  basis?: Basis<{ id: Bytes[]; row: Cell[] | null }>;
}

/** For a write that moves amounts between a row and Redis: Redis's half and its opposite. Only an undo makes it. */
export interface Transfer {
  key: Bytes;
  writes: Command[];
  opposite: Command[];
}

export interface SqlChange {
  side: 'sql';
  view: ChangeView;
  forward: RowWrite & { transfer?: Transfer };
  /** Known only once the row is locked and written. */
  backward?: RowWrite & { transfer?: Transfer };
  basis?: Basis<{ checks: GuardCheck[] }>;
}

export type Change = RedisChange | SqlChange;

export const isRename = ({ writes }: GuardedChange): boolean => writes[0]?.[0] === 'RENAME';

function keyActOf({ view: { action, ttl }, forward }: RedisChange): Act {
  if (isRename(forward)) return 'rename';
  if (forward.writes.every(([name]) => name === 'PERSIST')) return forward.writes.length > 0 ? 'persist' : 'expire';
  if (action === 'evict') return 'remove';
  return ttl && ttl.before === undefined ? 'create' : action;
}

/** Far more than a table shows of a value. */
const LONGEST_LISTED = 20_000;

export const abridgedView = (view: ChangeView): ChangeView => ({
  ...view,
  fields: view.fields.map((field) => {
    const [before, after] = abridged(field.before, field.after, LONGEST_LISTED);
    return { ...field, before, after };
  }),
});

/** A change as it is listed, with its act. That follows from what it writes, so it is not stored. */
export function viewOf(change: Change): ChangeView {
  const view = abridgedView(change.view);
  return change.side === 'redis' && view.mapping === undefined ? { ...view, act: keyActOf(change) } : view;
}

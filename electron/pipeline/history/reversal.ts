import type { Action, ChangeView } from '../../../shared/changes.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import type { Change, RedisChange } from './change.ts';
import { RecordChange } from './record-change.ts';

const OPPOSITE = { evict: 'write', write: 'write', insert: 'delete', update: 'update', delete: 'insert' } as const;

export function reversedView({ action, fields, ttl, ...names }: ChangeView, isRemoval: boolean): ChangeView {
  return {
    ...names,
    action: isRemoval ? 'evict' : OPPOSITE[action],
    fields: fields.map(({ name, before, after }) => ({ name, before: after, after: before })),
    ttl: ttl && { before: ttl.after, after: ttl.before },
  };
}

/** The way back from a change to a record. It is stored as that change, which takes a fraction of the space. */
export class Reversal implements RedisChange {
  readonly side = 'redis';
  readonly original: RecordChange;

  constructor(original: RecordChange) {
    this.original = original;
  }

  get action(): Action {
    return this.original.states.before === null ? 'evict' : 'write';
  }

  get forward(): GuardedChange {
    return this.original.backward;
  }

  get backward(): GuardedChange {
    return this.original.forward;
  }

  get view(): ChangeView {
    return reversedView(this.original.view, this.action === 'evict');
  }
}

/** The change to a record from which this one follows. Undefined if it is plain data. */
export const recordIn = (change: Change): RecordChange | undefined =>
  change instanceof Reversal ? change.original : change instanceof RecordChange ? change : undefined;

/** Cheaper than a change's whole view. */
export const actionOf = (change: Change): Action =>
  (change instanceof RecordChange || change instanceof Reversal ? change : change.view).action;

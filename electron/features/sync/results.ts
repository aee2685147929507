import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { Change } from '../../pipeline/history/change.ts';
import { actionOf } from '../../pipeline/history/reversal.ts';
import { writeChanges } from '../../pipeline/repair/write-changes.ts';
import type { WriteOptions } from '../../pipeline/repair/write-result.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Result } from './destination.ts';

/** What is to become of one record. It may be both written, in part, and parked. */
export interface Decision {
  change?: Change;
  failure?: Message;
  again?: boolean;
}

/** A record's key, and its member if it has one. */
export const labelOf = ({ mapping }: BoundMapping, ref: RecordRef): string =>
  Object.values(mapping.identity.labelOf(ref)).join(' ');

/** Makes the changes among `decisions`, and gives a result for each decision. */
export async function carryOut(bound: BoundMapping, decisions: Decision[], options: WriteOptions): Promise<Result[]> {
  const changes = decisions.flatMap(({ change }) => change ?? []);
  const outcomes = changes.length > 0 ? await writeChanges(bound, changes, { ...options, byEngine: true }) : [];
  let next = 0;
  return decisions.map(({ change, failure, again }) => {
    if (!change) return { failure, again };
    const result = itemAt(outcomes, next++);
    if (result.outcome === 'applied') return { action: actionOf(change), failure };
    return result.outcome === 'skipped' && result.retry ? { again: true } : { failure: result.reason };
  });
}

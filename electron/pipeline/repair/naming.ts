import type { Problem } from '../../../shared/changes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

/** A record as changes and problems name it. */
export function namesOf({ mapping }: BoundMapping, ref: RecordRef): Pick<Problem, 'mapping' | 'key' | 'member'> {
  const { label, memberLabel } = mapping.identity.labelOf(ref);
  return { mapping: mapping.name, key: label, member: memberLabel };
}

export const problemWith = (bound: BoundMapping, ref: RecordRef, outcome: Problem['outcome'], reason: Message) => ({
  problem: { ...namesOf(bound, ref), outcome, reason },
});

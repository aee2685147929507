import { msg } from '../../../../shared/messages/message.ts';
import type { Plan } from '../../../pipeline/repair/plan.ts';
import type { KeyState } from '../key-state.ts';

const OWN_STATE = msg('keys.keysUnder');

export function warnOfOwnKeys({ warnings }: Plan, states: KeyState[]): void {
  if (!warnings.includes(OWN_STATE) && states.some(({ key }) => key.startsWith('keyrow:'))) warnings.push(OWN_STATE);
}

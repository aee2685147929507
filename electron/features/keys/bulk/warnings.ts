import type { Plan } from '../../../pipeline/repair/plan.ts';
import type { KeyState } from '../key-state.ts';

const OWN_STATE =
  "Keys under keyrow: are the sync engines' own state. Changing them can hold an engine or restart its work.";

export function warnOfOwnKeys({ warnings }: Plan, states: KeyState[]): void {
  if (!warnings.includes(OWN_STATE) && states.some(({ key }) => key.startsWith('keyrow:'))) warnings.push(OWN_STATE);
}

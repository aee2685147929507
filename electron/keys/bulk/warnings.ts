import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { Plan } from '../../repair/plan.ts';
import { usableMappings } from '../../workspace/mappings.ts';
import type { KeyState } from '../key-state.ts';

const OWN_STATE =
  "Keys under keyrow: are the sync engines' own state. Changing them can hold an engine or restart its work.";

/** Gives a function that adds to a plan, once each, what follows from deleting or otherwise changing some keys. */
export async function warnerOf(plan: Plan, deletes: boolean): Promise<(states: KeyState[]) => void> {
  const { workspace, warnings } = plan;
  const deleting = Object.entries(workspace.settings.mappings)
    .filter(([, { sync }]) => deletes && sync && 'deletes' in sync && sync.deletes)
    .map(([name]) => name);
  const mappings = await usableMappings(workspace, deleting).catch((error) => {
    if (!hasCode(error, 'connection')) throw error;
    warnings.push(
      `If these keys are records of ${deleting.join(' or ')}, an engine will delete their rows in MySQL too.`,
    );
    return [];
  });
  const cases = [
    { applies: (key: Bytes) => key.startsWith('keyrow:'), warning: OWN_STATE },
    ...mappings.map(({ mapping: { name, identity } }) => ({
      applies: (key: Bytes) => identity.idsOfKey(key).length > 0,
      warning: `Records of ${name} are among these keys, and its engine deletes their rows in MySQL too.`,
    })),
  ];
  return (states) => {
    const keys = states.map(({ key }) => key);
    for (const { applies, warning } of cases)
      if (!warnings.includes(warning) && keys.some(applies)) warnings.push(warning);
  };
}

import { type Command, Option } from 'commander';
import type { Answer } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { counted } from '../../../../shared/wording.ts';
import { loadParked, type ParkedEntry, refsOffering } from '../../../features/sync/parking.ts';
import { hasEngine, SavedState } from '../../../features/sync/saved-state.ts';
import { Answers } from '../../../pipeline/repair/answers.ts';
import { planChoice } from '../../../pipeline/repair/plan-repair.ts';
import { bindMapping, requireSql, settingsOf } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { printJson, printTable, printText } from '../output.ts';
import { type PlanOptions, runPlans, workOut } from '../run-plans.ts';
import { withWorkspace } from '../with-workspace.ts';
import { CHOICE_BY_WORD, wordFor } from '../wording.ts';

type Options = CommonOptions & PlanOptions & { choose?: string };

function list(mapping: string, entries: ParkedEntry[], { json }: Options): void {
  const lines = entries.map(({ kind, label, reason, asks }) => ({
    kind,
    label,
    reason,
    choices: asks?.choices.map(wordFor),
  }));
  if (json) printJson(...lines.map((line) => ({ type: 'parked', mapping, ...line })));
  else if (lines.length === 0) printText(`${mapping}: nothing is parked.`);
  else {
    printTable(
      ['KEY', 'CHOICES', 'REASON'],
      lines.map(({ label, choices = [], reason }) => [label, choices.join(' '), reason]),
    );
  }
}

async function answer(workspace: Workspace, mapping: string, entries: ParkedEntry[], choice: Answer, options: Options) {
  const refs = refsOffering(entries, choice);
  const { json, apply } = options;
  list(mapping, entries, options);
  if (apply) await new Answers(requireSql(workspace), settingsOf(workspace, mapping)).give(refs, choice);
  if (json) printJson({ type: 'summary', mapping, planned: refs.length, applied: apply ? refs.length : 0 });
  else if (apply)
    printText(
      `Chose ${choice} for ${counted(refs.length, 'record')}. The engine does that within a minute, or as it starts.`,
    );
  else printText(`Nothing was chosen. Add --apply to choose ${choice} for ${counted(refs.length, 'record')}.`);
  return apply ? EXIT.done : EXIT.remaining;
}

async function parked(workspace: Workspace, mapping: string, keys: string[], options: Options, signal: AbortSignal) {
  const settings = settingsOf(workspace, mapping);
  if (!hasEngine(settings)) throw new KeyrowError('invalid', `No mapping named "${mapping}" has an engine.`);
  const all = await loadParked(new SavedState(workspace, settings).parked);
  const choice = CHOICE_BY_WORD.get(options.choose ?? '');
  const entries = all.filter(
    ({ label, asks }) =>
      (keys.length === 0 || keys.includes(String(label))) && (!choice || asks?.choices.includes(choice)),
  );
  const unknown = keys.find((key) => !entries.some(({ label }) => label === key));
  if (unknown !== undefined) {
    throw new KeyrowError('invalid', `${unknown} is not parked${choice ? ` with the choice ${options.choose}` : ''}.`);
  }
  if (!choice || entries.length === 0) {
    list(mapping, choice ? all : entries, options);
    return all.length > 0 ? EXIT.remaining : EXIT.done;
  }
  if (choice !== 'keepSql' && choice !== 'deleteRow') return answer(workspace, mapping, entries, choice, options);
  const scope = { refs: refsOffering(entries, choice), signal };
  const plan = await workOut(mapping, planChoice(workspace, await bindMapping(workspace, mapping), choice, scope));
  return runPlans([{ mapping, plan }], options, signal);
}

export function register(program: Command): void {
  addCommand(program, 'parked <mapping> [key...]', 'list what an engine has parked, or decide what becomes of it')
    .addOption(
      new Option('--choose <choice>', 'for the named keys, or all that offer it').choices([...CHOICE_BY_WORD.keys()]),
    )
    .option('--apply', 'make the choice; without it, it is only previewed')
    .option('--force', 'go ahead with a delete that cascades, or with very many')
    .action((mapping: string, keys: string[], options: Options) =>
      withWorkspace(options, (workspace, signal) => parked(workspace, mapping, keys, options, signal)),
    );
}

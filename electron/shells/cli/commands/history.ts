import type { Command } from 'commander';
import { DateTime } from 'luxon';
import { type RunSummary, totalOf } from '../../../../shared/changes.ts';
import { count } from '../../../../shared/wording.ts';
import { listRuns } from '../../../pipeline/history/runs.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { printJson, printNote, printTable, printText } from '../output.ts';
import { withWorkspace } from '../with-workspace.ts';
import { actionCounts } from '../wording.ts';

function runLine(run: RunSummary): string[] {
  const { id, startedAt, title, counts, uncertain, progress, planned, status, takenBack, undoneBy } = run;
  const notes = [
    run.damage && 'damaged',
    progress === 'running' && 'running',
    progress === 'cutShort' && (planned ? `cut short at ${count(totalOf(counts))} of ${count(planned)}` : 'cut short'),
    progress === 'cutShort' && uncertain > 0 && `broke off with ${count(uncertain)} under way`,
    status === 'undone' && `undone by ${undoneBy}`,
    status === 'partlyUndone' && `partly undone: ${count(takenBack)} taken back, last by ${undoneBy}`,
    status === 'inEffectAgain' && 'in effect again',
  ];
  return [
    id,
    DateTime.fromMillis(startedAt).toFormat('yyyy-MM-dd HH:mm:ss'),
    String(title),
    actionCounts(counts),
    notes.filter(Boolean).join('; '),
  ];
}

export function register(program: Command): void {
  addCommand(program, 'history', "list the runs made on this workspace's servers").action((options: CommonOptions) =>
    withWorkspace(options, async (workspace) => {
      const runs = await listRuns(workspace);
      if (options.json)
        printJson(
          ...runs.map(({ id, startedAt, ...rest }) => ({
            type: 'run',
            run: id,
            at: new Date(startedAt).toISOString(),
            ...rest,
          })),
        );
      else if (runs.length === 0) printText('Nothing has been changed by hand on these servers.');
      else printTable(['RUN', 'WHEN', 'WHAT', 'CHANGES', 'NOTE'], runs.map(runLine));
      for (const { id, damage } of options.json ? [] : runs) if (damage) printNote(`${id}: ${damage}`);
      return EXIT.done;
    }),
  );
}

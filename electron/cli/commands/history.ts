import type { Command } from 'commander';
import { DateTime } from 'luxon';
import type { RunSummary } from '../../../shared/changes.ts';
import { count } from '../../../shared/wording.ts';
import { listRuns } from '../../history/runs.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { printJson, printTable, printText } from '../output.ts';
import { withWorkspace } from '../with-workspace.ts';
import { actionCounts } from '../wording.ts';

function runLine({ id, startedAt, title, counts, uncertain, undoneBy }: RunSummary): string[] {
  const notes = [uncertain > 0 && `broke off with ${count(uncertain)} under way`, undoneBy && `undone by ${undoneBy}`];
  return [
    id,
    DateTime.fromMillis(startedAt).toFormat('yyyy-MM-dd HH:mm:ss'),
    title,
    actionCounts(counts),
    notes.filter(Boolean).join('; '),
  ];
}

export function register(program: Command): void {
  addCommand(program, 'history', "list the manual runs made on this workspace's servers").action(
    (options: CommonOptions) =>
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
        return EXIT.done;
      }),
  );
}

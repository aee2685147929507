import { changesPage, listRuns } from '../pipeline/history/runs.ts';
import { planUndo } from '../pipeline/repair/plan-undo.ts';
import { handle } from './handle.ts';

export const historyHandlers = {
  runs: handle.history.runs.handler(({ context }) => listRuns(context.workspace)),

  changes: handle.history.changes.handler(({ input, context }) =>
    changesPage(context.workspace, input.run, input.page),
  ),

  undo: handle.history.undo.handler(({ input, context, signal }) =>
    context.plans.preview(planUndo(context.workspace, input.run, signal)),
  ),
};

import { changesPage, listRuns } from '../pipeline/history/runs.ts';
import { planUndo } from '../pipeline/repair/plan-undo.ts';
import { handle } from './handle.ts';
import { previewPlan } from './held-plans.ts';

export const historyHandlers = {
  runs: handle.history.runs.handler(({ context }) => listRuns(context.session.workspace)),

  changes: handle.history.changes.handler(({ input, context }) =>
    changesPage(context.session.workspace, input.run, input.page),
  ),

  undo: handle.history.undo.handler(({ input, context, signal }) =>
    previewPlan(planUndo(context.session.workspace, input.run, signal)),
  ),
};

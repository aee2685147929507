import type { Command } from 'commander';
import { planUndo } from '../../../pipeline/repair/plan-undo.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { type PlanOptions, runPlans, workOut } from '../run-plans.ts';
import { withWorkspace } from '../with-workspace.ts';

export function register(program: Command): void {
  addCommand(program, 'undo <run>', 'take a run back, leaving whatever has changed since')
    .option('--apply', 'make the changes; without it they are only previewed')
    .option('--force', 'go ahead with a delete that cascades')
    .action((run: string, options: CommonOptions & PlanOptions) =>
      withWorkspace(options, async (workspace, signal) => {
        const plan = await workOut(run, planUndo(workspace, run, signal));
        const first = { offset: 0, limit: 1 };
        const mapping = (plan.changes.page(first).rows[0]?.view ?? plan.problems.page(first).rows[0])?.mapping ?? null;
        return runPlans([{ mapping, plan }], options, signal);
      }),
    );
}

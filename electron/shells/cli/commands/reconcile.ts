import type { Command } from 'commander';
import { durationMs } from '../../../../shared/duration.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { planReconcile } from '../../../pipeline/repair/plan-repair.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { type PlanOptions, runPlans, workOut } from '../run-plans.ts';
import { chooseMappings, withWorkspace } from '../with-workspace.ts';

export function register(program: Command): void {
  addCommand(program, 'reconcile [mappings...]', 'repair drift from the side that is the truth')
    .option('--apply', 'make the changes; without it they are only previewed')
    .option('--delete', 'with truth: redis, also delete rows and clear columns that are gone from Redis')
    .option('--force', 'go ahead with a mass removal, a delete that cascades, or a write to a replica')
    .option('--settle <duration>', 'how long a difference must stand still to count as drift', '1s')
    .action((names: string[], options: CommonOptions & PlanOptions & { delete?: boolean; settle: string }) => {
      const settleMs = durationMs(options.settle);
      return withWorkspace(options, async (workspace, signal) => {
        const plans = [];
        const applies = ({ truth }: MappingSettings) => truth !== undefined;
        for (const bound of await chooseMappings(workspace, names, { applies, onePass: true, signal })) {
          const { name } = bound.mapping;
          const planning = planReconcile(workspace, bound, { deletes: options.delete, settleMs, signal });
          plans.push({ mapping: name, plan: await workOut(name, planning) });
        }
        return runPlans(plans, options, signal);
      });
    });
}

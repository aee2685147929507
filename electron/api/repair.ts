import { planCopy, planReconcile } from '../pipeline/repair/plan-repair.ts';
import { bindMapping } from '../workspace/mappings.ts';
import { handle } from './handle.ts';

export const repairHandlers = {
  reconcile: handle.repair.reconcile.handler(async function* ({ input: { mapping, ...options }, context, signal }) {
    const { workspace } = context;
    yield* context.plans.preview(
      planReconcile(workspace, await bindMapping(workspace, mapping), { ...options, signal }),
    );
  }),

  copy: handle.repair.copy.handler(async function* ({ input: { mapping, refs, to }, context, signal }) {
    const { workspace } = context;
    yield* context.plans.preview(planCopy(workspace, await bindMapping(workspace, mapping), to, { refs, signal }));
  }),
};

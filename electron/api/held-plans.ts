import { randomUUID } from 'node:crypto';
import type { PlanningEvent } from '../../shared/api/plans.ts';
import { KeyrowError } from '../../shared/errors.ts';
import type { Plan, Planning } from '../pipeline/repair/plan.ts';
import { perWorkspace, type Workspace } from '../workspace/workspace.ts';
import { withProgress } from './progress.ts';

/** A page that is reloaded never discards its plan, so only the latest few are kept. */
const KEPT_PLANS = 8;

/** `ended` is there once the plan has been started, and never rejects. */
export const heldPlans = perWorkspace(() => new Map<string, { plan: Plan; ended?: Promise<void> }>());

export function heldPlan(workspace: Workspace, id: string) {
  const held = heldPlans(workspace).get(id);
  if (!held) throw new KeyrowError('invalid', 'This preview is no longer held. Preview again.');
  return held;
}

/** The body of any handler that makes a plan: streams its progress, then holds it for `plans.apply`. */
export async function* previewPlan(planning: Planning): AsyncGenerator<PlanningEvent> {
  const plan = yield* withProgress(planning);
  const plans = heldPlans(plan.workspace);
  const id = randomUUID();
  plans.set(id, { plan });
  for (const old of [...plans.keys()].slice(0, -KEPT_PLANS)) plans.delete(old);
  yield { type: 'plan', id, summary: plan.summary };
}

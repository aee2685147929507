import { Changed } from '../../shared/changed.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { applyPlan, assertApplicable, outcomeOf } from '../repair/apply.ts';
import { handle } from './handle.ts';
import { heldPlan, heldPlans } from './held-plans.ts';

export const plansHandlers = {
  changes: handle.plans.changes.handler(({ input, context }) => {
    const { total, rows } = heldPlan(context.session.workspace, input.plan).plan.changes.page(input.page);
    return { total, rows: rows.map((change) => change.view) };
  }),

  problems: handle.plans.problems.handler(({ input, context }) =>
    heldPlan(context.session.workspace, input.plan).plan.problems.page(input.page),
  ),

  apply: handle.plans.apply.handler(async function* ({ input: { plan: id, force }, context, signal }) {
    const held = heldPlan(context.session.workspace, id);
    if (held.applied) throw new KeyrowError('refused', 'This preview has been applied already. Preview again.');
    assertApplicable(held.plan, force);
    held.applied = true;

    const progressed = new Changed();
    const ended = new AbortController();
    let outcome = outcomeOf(held.plan);
    const applying = applyPlan(held.plan, {
      force,
      signal,
      onBatch(batch) {
        outcome = batch.outcome;
        progressed.notify();
      },
    });
    const end = () => ended.abort();
    applying.then(end, end);
    yield* progressed.follow(() => ({ type: 'progress' as const, outcome }), ended.signal);
    yield { type: 'done' as const, outcome: await applying };
  }),

  discard: handle.plans.discard.handler(({ input, context }) => {
    heldPlans(context.session.workspace).delete(input.plan);
  }),
};

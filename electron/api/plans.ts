import { Changed } from '../../shared/changed.ts';
import type { ChangeView } from '../../shared/changes.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { viewOf } from '../pipeline/history/change.ts';
import { applyPlan, assertApplicable, outcomeOf } from '../pipeline/repair/apply.ts';
import { handle } from './handle.ts';

export const plansHandlers = {
  changes: handle.plans.changes.handler(({ input, context }) =>
    context.plans.get(input.plan).plan.changes.pageOf(input.page, viewOf),
  ),

  made: handle.plans.made.handler(async ({ input: { plan: id, page }, context }) => {
    const { plan, ended } = context.plans.get(id);
    await ended;
    const rows: ChangeView[] = [];
    for (const change of plan.changesThatWere('applied', page.offset))
      if (rows.push(viewOf(change)) === page.limit) break;
    return { total: plan.outcomes.filter((outcome) => outcome === 'applied').length, rows };
  }),

  problems: handle.plans.problems.handler(({ input, context }) =>
    context.plans.get(input.plan).plan.problems.page(input.page),
  ),

  apply: handle.plans.apply.handler(async function* ({ input: { plan: id, force }, context, signal }) {
    const held = context.plans.get(id);
    if (held.ended) throw new KeyrowError('refused', msg('common.previewAppliedAlready'));
    assertApplicable(held.plan, force);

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
    held.ended = applying.then(end, end);
    yield* progressed.follow(() => ({ type: 'progress' as const, outcome }), ended.signal);
    yield { type: 'done' as const, outcome: await applying };
  }),

  discard: handle.plans.discard.handler(({ input, context }) => {
    context.plans.discard(input.plan);
  }),
};

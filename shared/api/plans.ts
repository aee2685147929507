import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { ChangeView, Outcome, PlanSummary, Problem } from '../changes.ts';
import { type Page, pageSchema, streamOf } from './common.ts';

/** What every call that makes a plan streams. Making a plan writes nothing. */
export type PlanningEvent = { type: 'progress'; progress: number } | { type: 'plan'; id: string; summary: PlanSummary };

type ApplyEvent = { type: 'progress'; outcome: Outcome } | { type: 'done'; outcome: Outcome };

const plan = z.object({ plan: z.string() });

/** Previewed changes, held by the backend until they are applied or discarded. */
export const plansContract = {
  changes: oc.input(plan.extend({ page: pageSchema })).output(type<Page<ChangeView>>()),
  /** The changes that `apply` made. It waits for a run that was stopped to end. */
  made: oc.input(plan.extend({ page: pageSchema })).output(type<Page<ChangeView>>()),
  /** Records left as they are: those known when planning and, after `apply`, those met then. */
  problems: oc.input(plan.extend({ page: pageSchema })).output(type<Page<Problem>>()),
  /** Makes exactly the previewed changes, once. Aborting stops between batches; what was written can be undone. */
  apply: oc.input(plan.extend({ force: z.boolean() })).output(streamOf<ApplyEvent>()),
  discard: oc.input(plan),
};

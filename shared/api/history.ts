import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { ChangeView, RunSummary } from '../changes.ts';
import { type Page, pageSchema, streamOf } from './common.ts';
import type { PlanningEvent } from './plans.ts';

const run = z.object({ run: z.string() });

export const historyContract = {
  /** The manual runs made on this workspace's servers, newest first. */
  runs: oc.output(type<RunSummary[]>()),
  changes: oc.input(run.extend({ page: pageSchema })).output(type<Page<ChangeView>>()),
  undo: oc.input(run).output(streamOf<PlanningEvent>()),
};

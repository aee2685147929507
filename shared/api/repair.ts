import { oc } from '@orpc/contract';
import { z } from 'zod';
import { recordRefSchema } from '../findings.ts';
import { settleMsSchema, streamOf } from './common.ts';
import type { PlanningEvent } from './plans.ts';

/** Without `refs`, the whole mapping. */
const scope = z.object({ mapping: z.string(), refs: z.array(recordRefSchema).optional() });

export const repairContract = {
  /** Repairs drift from the side that is the truth. `deletes` lets it remove SQL data. */
  reconcile: oc
    .input(scope.extend({ deletes: z.boolean(), settleMs: settleMsSchema }))
    .output(streamOf<PlanningEvent>()),
  /** Copies records to one side and deletes none. */
  copy: oc.input(scope.extend({ to: z.enum(['redis', 'sql']) })).output(streamOf<PlanningEvent>()),
};

import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { recordRefSchema } from '../findings.ts';
import type { Explanation, WatchState } from '../watch.ts';
import { streamOf } from './common.ts';

const mapping = z.object({ mapping: z.string() });

export const watchContract = {
  /** Resolves once it is live. It outlives the page, keeps the mapping's comparison up to date, and changes no data. */
  start: oc.input(mapping),
  /** Verdicts stay. */
  stop: oc.input(mapping),
  /** Each mapping that is or was watched: now, then at each change. */
  states: oc.output(streamOf<Record<string, WatchState>>()),
  explain: oc.input(mapping.extend({ ref: recordRefSchema })).output(type<Explanation>()),
};

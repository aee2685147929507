import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { DEPTHS, type Suggestions } from '../suggestions.ts';

export const suggestContract = {
  /** Mappings for keys that none covers yet. The servers are searched once per workspace, and again on request. */
  list: oc.input(z.object({ again: z.enum(DEPTHS).optional() })).output(type<Suggestions>()),
};

import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Suggestions } from '../suggestions.ts';

export const suggestContract = {
  /**
   * Mappings for keys that none covers yet. The servers are searched once per workspace, and again on request:
   * `thorough` then looks at every key and tries every table, however long that takes.
   */
  list: oc.input(z.object({ again: z.enum(['quick', 'thorough']).optional() })).output(type<Suggestions>()),
};

import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { RECIPE_NAMES } from '../recipes/index.ts';
import type { Exchange } from './console.ts';

export interface RecipeRun {
  /** `declined` is the recipe at work: the lock was held, the visitor was already counted, the set was empty. */
  outcome: 'done' | 'declined' | 'failed';
  exchanges: Exchange[];
  /** What Redis holds afterwards. */
  after: Exchange[];
}

const recipeStepSchema = z.object({
  recipe: z.enum(RECIPE_NAMES),
  step: z.string(),
  values: z.record(z.string(), z.string()),
});

export const recipesContract = {
  run: oc.input(recipeStepSchema).output(type<RecipeRun>()),
};

import { RECIPES } from '../../shared/recipes/index.ts';
import { runRecipe } from '../features/console/recipes.ts';
import { handle } from './handle.ts';

export const recipesHandlers = {
  run: handle.recipes.run.handler(({ input, context }) =>
    runRecipe(context.redis, RECIPES[input.recipe], input.step, input.values),
  ),
};

import { lock } from './lock.ts';
import { once } from './once.ts';
import { pop } from './pop.ts';
import type { Recipe } from './recipe.ts';
import { stamped } from './stamped.ts';
import { visits } from './visits.ts';

export const RECIPE_NAMES = ['lock', 'once', 'pop', 'stamped', 'visits'] as const;
export type RecipeName = (typeof RECIPE_NAMES)[number];

const all = { lock, once, pop, stamped, visits };

export const RECIPES: Record<RecipeName, Recipe> = all;

export type InputName = { [Name in RecipeName]: keyof (typeof all)[Name]['inputs'] }[RecipeName];
export type StepName = { [Name in RecipeName]: keyof (typeof all)[Name]['steps'] }[RecipeName];

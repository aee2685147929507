import type { en } from './en/index.ts';

/** An area's entries in Korean, which has one form for every count. */
export type Translation<Area extends keyof typeof en> = Record<
  Exclude<keyof (typeof en)[Area], `${string}_one`>,
  string
>;

import type { Translation } from '../translation.ts';

export const mapping: Translation<'mapping'> = {};

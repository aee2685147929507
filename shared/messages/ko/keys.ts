import type { Translation } from '../translation.ts';

export const keys: Translation<'keys'> = {};

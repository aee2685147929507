import type { Translation } from '../translation.ts';

export const sync: Translation<'sync'> = {};

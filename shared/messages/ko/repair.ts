import type { Translation } from '../translation.ts';

export const repair: Translation<'repair'> = {};

import type { Translation } from '../translation.ts';

export const tools: Translation<'tools'> = {};

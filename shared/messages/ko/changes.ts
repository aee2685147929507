import type { Translation } from '../translation.ts';

export const changes: Translation<'changes'> = {};

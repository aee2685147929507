import type { Translation } from '../translation.ts';

export const workspace: Translation<'workspace'> = {};

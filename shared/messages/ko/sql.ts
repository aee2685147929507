import type { Translation } from '../translation.ts';

export const sql: Translation<'sql'> = {};

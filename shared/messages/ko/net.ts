import type { Translation } from '../translation.ts';

export const net: Translation<'net'> = {};

import type { Translation } from '../translation.ts';

export const redis: Translation<'redis'> = {};

import type { Translation } from '../translation.ts';

export const doctor: Translation<'doctor'> = {};

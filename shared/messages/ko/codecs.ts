import type { Translation } from '../translation.ts';

export const codecs: Translation<'codecs'> = {};

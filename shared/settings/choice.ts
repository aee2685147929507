import { z } from 'zod';
import { zodMsg } from '../messages/message.ts';

/** One of some lower-case words, in whatever case it was typed. */
export const choice = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(words, zodMsg('settings.mustBeOneOf', { words: words.join(', ') })),
  );

import { z } from 'zod';

export const LANGUAGES = ['en', 'ko'] as const;

export type Language = (typeof LANGUAGES)[number];

/** The first of these tags, such as `ko-KR`, that Keyrow speaks, or else English. */
export const languageOf = (tags: readonly string[]): Language =>
  tags.flatMap((tag) => LANGUAGES.filter((language) => language === tag.split('-')[0]))[0] ?? 'en';

/** Whom a document is written for. `locale` is a tag such as `en-GB`, and `timeZone` an IANA name. */
export const readerSchema = z.object({ language: z.enum(LANGUAGES), locale: z.string(), timeZone: z.string() });
export type Reader = z.infer<typeof readerSchema>;

export const LANGUAGES = ['en', 'ko'] as const;

export type Language = (typeof LANGUAGES)[number];

/** The first of these tags, such as `ko-KR`, that Keyrow speaks, or else English. */
export const languageOf = (tags: readonly string[]): Language =>
  tags.flatMap((tag) => LANGUAGES.filter((language) => language === tag.split('-')[0]))[0] ?? 'en';

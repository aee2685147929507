import i18next from 'i18next';
import { connected } from '../../shared/dialect.ts';
import type { Language } from '../../shared/language.ts';
import { language } from './language.ts';

interface Messages {
  [key: string]: string | Messages;
}

type Singular<Key> = Key extends `${infer Stem}_${'one' | 'other'}` ? Stem : Key;

type KeyOf<Tree> = {
  [Key in keyof Tree & string]: Tree[Key] extends string ? Singular<Key> : `${Key}.${KeyOf<Tree[Key]>}`;
}[keyof Tree & string];

// React escapes what it renders, so i18next must not.
void i18next.init({
  lng: language,
  fallbackLng: 'en',
  fallbackNS: 'ui',
  resources: {},
  interpolation: { escapeValue: false, defaultVariables: connected },
});

// Each `text.ts` has a `text.ko.ts` beside it. catalogue.test.ts holds the two to the same keys and placeholders.
const korean = import.meta.glob<{ namespace: string; messages: Messages }>('../**/*text.ko.ts', { eager: true });
for (const { namespace, messages } of Object.values(korean)) i18next.addResourceBundle('ko', namespace, messages);

let wanted: Language = language;

/** What `make` gives when every `t` that it calls speaks English. */
export function inEnglish<Result>(make: () => Result): Result {
  wanted = 'en';
  try {
    return make();
  } finally {
    wanted = language;
  }
}

/**
 * Registers a feature's English messages and returns its `t`, which accepts only their keys and two common ones.
 * Messages use i18next's syntax: `{{name}}`, `{{count, number}}`, and `_one` and `_other` for plurals.
 */
export function catalogue<Tree extends Messages>(ns: string, english: Tree) {
  i18next.addResourceBundle('en', ns, english);
  return (key: KeyOf<Tree> | 'cancel' | 'close', values?: Record<string, string | number>): string =>
    i18next.t(key as string, { ns, lng: wanted, replace: values, count: values?.count as number | undefined });
}

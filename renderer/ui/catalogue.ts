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

type Advised<Key> = Key extends `${infer Stem}Advice` ? Stem : never;

type Member<Key, Group extends string> = Key extends `${Group}.${infer Name}` ? Name : never;

type Values = Record<string, string | number>;

// React escapes what it renders, so i18next must not.
void i18next.init({
  lng: language,
  fallbackLng: 'en',
  fallbackNS: 'ui',
  resources: {},
  interpolation: { escapeValue: false, defaultVariables: connected },
});

// Each `text.ts` has a `text.ko.ts` beside it. catalogue.test.ts holds the two to the same keys and placeholders.
const korean = import.meta.glob<Messages>('../**/*text.ko.ts', { eager: true, import: 'messages' });
for (const [path, messages] of Object.entries(korean)) {
  const [, namespace = 'ui'] = /(\w+)[/-]text\.ko\.ts$/.exec(path) ?? [];
  i18next.addResourceBundle('ko', namespace, messages);
}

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
 * `ns` is the word before `text` in its path: `sync` for `sync/text.ts`, and `profile` for `profile-text.ts`.
 * Messages use i18next's syntax: `{{name}}`, `{{count, number}}`, and `_one` and `_other` for plurals.
 */
export function catalogue<Tree extends Messages>(ns: string, english: Tree) {
  i18next.addResourceBundle('en', ns, english);
  const t = (key: KeyOf<Tree> | 'cancel' | 'close', values?: Values): string =>
    i18next.t(key as string, { ns, lng: wanted, replace: values, count: values?.count as number | undefined });
  /** The words of an `EmptyState`: the message at `key`, above the one at `key` + `Advice`. */
  t.withAdvice = (key: Advised<KeyOf<Tree>>, values?: Values) => ({
    title: t(`${key}` as KeyOf<Tree>, values),
    children: t(`${key}Advice` as KeyOf<Tree>, values),
  });
  /** What a select offers: each of `values`, named by its message in `group`. */
  t.options = <Group extends string, const Value extends Member<KeyOf<Tree>, Group>>(
    group: Group,
    values: readonly Value[],
  ) => values.map((value) => ({ value, label: t(`${group}.${value}` as KeyOf<Tree>) }));
  return t;
}

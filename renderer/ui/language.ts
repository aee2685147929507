import { LANGUAGES, type Language, languageOf, type Reader } from '../../shared/language.ts';
import { recall, remember } from './remembered.ts';

export type LanguageChoice = Language | 'system';

const NAME = 'keyrow-language';

// Unit tests have no window.
const stored = typeof window === 'undefined' ? 'en' : recall(NAME);

export const languageChoice: LanguageChoice = LANGUAGES.find((known) => known === stored) ?? 'system';

/** Fixed for the life of the page, so text and formats can be made once, when their module loads. */
export const language = languageChoice === 'system' ? languageOf(navigator.languages) : languageChoice;

/** The language, with the system's regional habits where the two agree. */
export const locale = navigator.languages.find((tag) => tag.split('-')[0] === language) ?? language;

/** Whom exported reports are written for. */
export const reader: Reader = { language, locale, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };

/** It takes effect when the page next loads. */
export const rememberLanguage = (choice: LanguageChoice): void => remember(NAME, choice);

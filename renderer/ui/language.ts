import { LANGUAGES, type Language, languageOf } from '../../shared/language.ts';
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

/** Reloads the page. Comparisons and engines belong to the backend, and go on. */
export function chooseLanguage(choice: LanguageChoice): void {
  if (choice === languageChoice) return;
  remember(NAME, choice);
  location.reload();
}

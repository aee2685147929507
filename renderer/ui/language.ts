import { LANGUAGES, type Language, languageOf } from '../../shared/language.ts';

export type LanguageChoice = Language | 'system';

const NAME = 'keyrow-language';
const YEAR_SECONDS = 365 * 86_400;

/**
 * `keyrow web` gets a new port, and so a new localStorage, at each launch, while a cookie holds for every port.
 * The desktop page's scheme has no cookies. Unit tests have no window.
 */
function readChoice(): string | null | undefined {
  if (typeof window === 'undefined') return 'en';
  return window.keyrow ? localStorage.getItem(NAME) : document.cookie.match(`(?:^|; )${NAME}=(\\w+)`)?.[1];
}

export const languageChoice: LanguageChoice = LANGUAGES.find((known) => known === readChoice()) ?? 'system';

/** Fixed for the life of the page, so text and formats can be made once, when their module loads. */
export const language = languageChoice === 'system' ? languageOf(navigator.languages) : languageChoice;

/** The language, with the system's regional habits where the two agree. */
export const locale = navigator.languages.find((tag) => tag.split('-')[0] === language) ?? language;

/** Reloads the page. Comparisons and engines belong to the backend, and go on. */
export function chooseLanguage(choice: LanguageChoice): void {
  if (choice === languageChoice) return;
  if (window.keyrow) localStorage.setItem(NAME, choice);
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore makes only Secure cookies, which Safari drops on http
  else document.cookie = `${NAME}=${choice}; max-age=${YEAR_SECONDS}; samesite=strict`;
  location.reload();
}

// `keyrow web` gets a new port, and so a new localStorage, at each launch, while a cookie holds for every port.
// The desktop page's scheme has no cookies.

const YEAR_SECONDS = 365 * 86_400;

export function recall(name: string): string | undefined {
  const stored = window.keyrow ? localStorage.getItem(name) : document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
  return stored ?? undefined;
}

/** Keeps one of the window's own settings, a word or a number, from one launch to the next. */
export function remember(name: string, value: string): void {
  if (window.keyrow) localStorage.setItem(name, value);
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore makes only Secure cookies, which Safari drops on http
  else document.cookie = `${name}=${value}; max-age=${YEAR_SECONDS}; samesite=strict`;
}

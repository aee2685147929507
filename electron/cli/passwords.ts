/** Blanks the password of each URL in `text`, even one that is not escaped. */
export const withoutPasswords = (text: string): string => text.replace(/(:\/\/[^\s:]*:).*@/g, '$1***@');

/** Other users can read a process's arguments, so a password among them is overwritten. */
export function hidePasswordsInProcessList(): void {
  const args = process.argv.slice(2);
  const shown = args.map(withoutPasswords).join(' ');
  if (shown !== args.join(' ')) process.title = `keyrow ${shown}`;
}

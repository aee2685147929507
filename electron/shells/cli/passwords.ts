/** A URL's login, a Go DSN's and an option, each to the last place where an unescaped password could end. */
const SECRETS = [/(?<=:\/\/).*(?=@)/, /(?<=:).*(?=@(tcp\d?\(|unix\(|\/))/, /(?<=(pass\w*|pwd|auth)\s*=).*/i];

/** Blanks whatever could be a password in `text`. */
export function withoutPasswords(text: string): string {
  const found = SECRETS.map((secret) => secret.exec(text)).filter((match) => match !== null);
  if (found.length === 0) return text;
  const start = Math.min(...found.map(({ index }) => index));
  const end = Math.max(...found.map((match) => match.index + match[0].length));
  return `${text.slice(0, start)}***${text.slice(end)}`;
}

/** Other users can read a process's arguments, so a password among them is overwritten. */
export function hidePasswordsInProcessList(): void {
  const args = process.argv.slice(2);
  const shown = args.map(withoutPasswords).join(' ');
  if (shown !== args.join(' ')) process.title = `keyrow ${shown}`;
}

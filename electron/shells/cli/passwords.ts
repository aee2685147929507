import { normalize } from 'node:path';

/** Each reaches the last place where an unescaped password could end. */
const SECRETS = [
  /(?<=:\/+)(?!\/).*(?=@)/,
  // Go's DSN, and a login with no scheme before it.
  /(?<=:).*(?=@(tcp\d?\(|unix\(|\/))/,
  /(?<=:)(?!\/)\S+(?=@)/,
  // What stands where the port would, in a URL that lacks its `@`.
  /(?<=:\/\/[^[\]@/:]*:)(?!\d+([/?,'"\s]|$))[^@]+$/,
  /(?<=(pass\w*|pwd|auth)\s*=).*/i,
];

/** Blanks whatever could be a password in `text`. */
export function withoutPasswords(text: string): string {
  const found = SECRETS.map((secret) => secret.exec(text)).filter((match) => match !== null);
  if (found.length === 0) return text;
  const start = Math.min(...found.map(({ index }) => index));
  const end = Math.max(...found.map((match) => match.index + match[0].length));
  return `${text.slice(0, start)}***${text.slice(end)}`;
}

/** A URL in the wrong place is quoted as it was given, or as the path that it was taken for. */
export const withoutGivenPasswords = (text: string): string =>
  process.argv
    .slice(2)
    .map((arg) => arg.replace(/^--[\w-]+=/, ''))
    .flatMap((arg) => [arg, normalize(arg)])
    .reduce((shown, arg) => shown.replaceAll(arg, () => withoutPasswords(arg)), text);

/** Other users can read a process's arguments, so a password among them is overwritten. */
export function hidePasswordsInProcessList(): void {
  const args = process.argv.slice(2);
  const shown = args.map(withoutPasswords).join(' ');
  if (shown !== args.join(' ')) process.title = `keyrow ${shown}`;
}

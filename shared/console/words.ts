import { type Bytes, escapeBytes, textOf, unescapeBytes, utf8 } from '../bytes.ts';
import { KeyrowError } from '../errors.ts';
import { type Message, msg } from '../messages/message.ts';

/** A command as typed: its name, then its arguments. */
export type Words = readonly Bytes[];

const WORD = /([^ \t"']*)(?:"((?:[^"\\]|\\.)*)"|'((?:\\'|\\(?!')|[^'\\])*)')?(?:[ \t]+|$)/sy;

/** As in `redis-cli`, a backslash before a character with no meaning of its own stands for that character. */
const unquote = (quoted: string): Bytes =>
  unescapeBytes(quoted.replace(/\\(x[\da-fA-F]{2}|[nrtab"\\])|\\(.)/gs, (known, _, other?: string) => other ?? known));

/** Splits a line as `redis-cli` does. Undefined if a quote is left open, or is closed in the middle of a word. */
export function splitWords(line: string): Bytes[] | undefined {
  const words: Bytes[] = [];
  const text = line.replace(/^[ \t]+/, '');
  WORD.lastIndex = 0;
  while (WORD.lastIndex < text.length) {
    const match = WORD.exec(text);
    if (!match) return undefined;
    const [, bare = '', double = '', single = ''] = match;
    words.push((utf8(bare) + unquote(double) + utf8(single.replaceAll("\\'", "'"))) as Bytes);
  }
  return words;
}

export function wordsOf(line: string, place: Message): Bytes[] {
  const words = splitWords(line);
  if (words) return words;
  throw new KeyrowError('invalid', msg('common.quoteNotClosed', { place }));
}

/** One command a line. Blank lines and lines that start with `#` are passed over. */
export const splitBlock = (text: string): Words[] =>
  text
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      /^\s*(#|$)/.test(line) ? [] : [wordsOf(line, msg('common.line', { index: index + 1 }))],
    );

/** Between double quotes, as `redis-cli` prints it, except that printable UTF-8 stays readable. */
export function quote(bytes: Bytes): string {
  const escaped = textOf(bytes)?.replace(/["\\]|(?! )[\p{C}\p{Z}]/gu, (character) => escapeBytes(utf8(character)));
  return `"${escaped ?? escapeBytes(bytes)}"`;
}

/** A line that `splitWords` reads back as the same bytes. */
export const joinWords = (words: Words): string =>
  words.map((word) => quote(word).replace(/^"([^ "'\\]+)"$/, '$1')).join(' ');

const upper = (word = ''): string => word.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

export const nameOf = (words: Words): string => upper(words[0]);

/** What `table` holds for a command, under its name with its subcommand (`CONFIG SET`) or its name alone. */
export const lookUpCommand = <Entry>(table: ReadonlyMap<string, Entry>, words: Words): Entry | undefined =>
  table.get(`${nameOf(words)} ${upper(words[1])}`) ?? table.get(nameOf(words));

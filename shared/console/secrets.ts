import { type Bytes, utf8 } from '../bytes.ts';
import { joinWords, lookUpCommand, nameOf, splitWords, type Words } from './words.ts';

const SHOWN_COMMAND = 2000;
/** Enough to tell a script by, with room left for its keys. */
const SHOWN_SCRIPT = 48;
const HIDDEN = utf8('(hidden)');
const SECRET_SETTING = /pass|auth/i;
const URL_WITH_PASSWORD = /[a-z]:\/\/[^/@\s"]{0,128}:[^@\s"]{1,256}@/i;

type IsSecret = (word: string, index: number, words: Words) => boolean;

const after =
  (keyword: RegExp): IsSecret =>
  (_, index, words) =>
    words.slice(0, index).some((earlier) => keyword.test(earlier));
const settingValue: IsSecret = (_, index, words) => SECRET_SETTING.test(words[index - 1] ?? '');
const everyArgument: IsSecret = (_, index) => index > 0;

const SECRETS = new Map<string, IsSecret>([
  ['AUTH', everyArgument],
  ['HELLO', after(/^auth$/i)],
  ['MIGRATE', after(/^auth2?$/i)],
  ['ACL SETUSER', (word) => /^[><#!]/.test(word)],
  ['CONFIG SET', settingValue],
  ['SENTINEL', settingValue],
  // A shell command pasted by mistake, perhaps with its -a.
  ['REDIS-CLI', everyArgument],
  ['VALKEY-CLI', everyArgument],
]);

function hideSecrets(words: Words): Words {
  const isSecret = lookUpCommand(SECRETS, words);
  return words.map((word, index) => (isSecret?.(word, index, words) || URL_WITH_PASSWORD.test(word) ? HIDDEN : word));
}

const hasSecret = (words: Words): boolean => hideSecrets(words).some((word, index) => word !== words[index]);

/** A block without the lines that hold a password, or that cannot be read. */
export function withoutSecrets(block: string): string {
  const isSafe = (words: ReturnType<typeof splitWords>) => words !== undefined && !hasSecret(words);
  const lines = block.split(/\r\n?|\n/).filter((line) => isSafe(splitWords(line.replace(/^\s*#+/, ''))));
  return lines.join('\n').trim();
}

/** A command as people may see it: on one line, shortened, and without its passwords. */
export function showCommand(words: Words, limit = SHOWN_COMMAND): string {
  const shown = hideSecrets(words).map((word, index) => {
    const longest = index === 1 && /^EVAL(_RO)?$/.test(nameOf(words)) ? SHOWN_SCRIPT : limit;
    return word.length > longest
      ? (`${word.slice(0, longest).replace(/[\xc0-\xff][\x80-\xbf]*$/, '')}...` as Bytes)
      : word;
  });
  const line = joinWords(shown);
  return line.length > limit ? `${line.slice(0, limit)}…` : line;
}

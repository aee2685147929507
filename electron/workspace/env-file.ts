import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'dotenv';
import { KeyrowError, wordingOf } from '../../shared/errors.ts';
import { type Message, msg } from '../../shared/messages/message.ts';
import { isFolder, readTextFile } from './disk.ts';
import { BRACED, type LookUp, resolving, shellValue } from './placeholders.ts';

interface EnvEntry {
  path: string;
  /** Without its quotes, and with its escapes and placeholders. */
  written: string;
  quote: string;
  /** Why the line cannot be used. */
  problem?: Message;
}

export type EnvFile = ReadonlyMap<string, EnvEntry>;

const ASSIGNMENT = /^[^\S\r\n]*(?:export\s+)?([\w.-]+)[^\S\r\n]*[=:][^\S\r\n]*(['"`“”‘’]?)/gm;
const UNQUOTED_VALUE = /^[^#=\r\n]*=(?![ \t]*["'`]).*/gm;
const PLACEHOLDER = new RegExp(String.raw`\\(.)|${BRACED.source}|\$([A-Za-z_]\w*)`, 'gs');
const ESCAPES: Record<string, Record<string, string>> = {
  '': { $: '$' },
  '"': { $: '$', '"': '"', '\\': '\\', n: '\n', r: '\r', t: '\t' },
};

export async function readEnvFile(path: string): Promise<EnvFile> {
  const text = await readTextFile(path);
  // dotenv does not tell which quotes a value had.
  const quotes = new Map([...text.matchAll(ASSIGNMENT)].map(([, name, quote]) => [name, quote]));
  // It would also cut a password at its `#`, and read the `\n` of `\\n`, so both pass through it in disguise.
  const values = parse(
    text.replace(UNQUOTED_VALUE, (line) => line.replace(/(?<=\S)#/g, '\0h')).replace(/\\(?=[nr])/g, '\0b'),
  );
  return new Map(
    Object.entries(values).map(([name, value]) => {
      const quote = quotes.get(name) ?? '';
      const written = value.replaceAll('\0h', '#').replaceAll('\0b', '\\');
      const problem = quote && written.startsWith(quote) ? msg('project.quoteNotClosed', { path, name }) : undefined;
      return [name, { path, written, quote, problem }];
    }),
  );
}

/**
 * The file's values, with their placeholders filled in from `outside` or else from the file. One that has no value
 * stays as it is written. A bare `$name` counts only if the file sets it, since it is more often part of a password.
 */
export function envValues(file: EnvFile, outside: LookUp = () => undefined): LookUp {
  const lookUp: LookUp = (name) => outside(name) ?? inFile(name);
  const inFile = resolving((name) => {
    const entry = file.get(name);
    if (entry?.problem) throw new KeyrowError('invalid', entry.problem);
    const escapes = entry && ESCAPES[entry.quote];
    if (!escapes) return entry?.written;
    const expand = (text: string): string =>
      text.replace(PLACEHOLDER, (whole, escaped?: string, inBraces?: string, bare = '') => {
        if (escaped) return escapes[escaped] ?? whole;
        return (inBraces ? shellValue(inBraces, lookUp, expand) : file.has(bare) ? lookUp(bare) : whole) ?? whole;
      });
    return expand(entry.written);
  });
  return inFile;
}

/** Laravel's words for no value, as in `REDIS_PASSWORD=null`. */
export const withoutNull = (value: string): string => (/^(null|\(null\)|\(empty\))$/i.test(value) ? '' : value);

/** The `.env` beside a workspace file. One that cannot be read matters only when a variable is missed. */
export async function envFileBeside(workspacePath: string): Promise<{ entries: EnvFile; problem?: Message }> {
  const path = join(dirname(workspacePath), '.env');
  // Python's virtual environments are often folders of this name.
  if (!existsSync(path) || isFolder(path)) return { entries: new Map() };
  return readEnvFile(path).then(
    (entries) => ({ entries }),
    (error) => ({ entries: new Map(), problem: wordingOf(error) }),
  );
}

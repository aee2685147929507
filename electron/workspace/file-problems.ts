import type { YAMLError } from 'yaml';
import type { z } from 'zod';

export type SettingPath = readonly PropertyKey[];

export interface Problem {
  path: SettingPath;
  message: string;
  /** The last name of the path may be part of a password. */
  hidden?: boolean;
}

const KINDS: Record<string, string> = {
  string: 'text',
  object: 'a block of settings',
  record: 'a block of settings',
  array: 'a list',
  boolean: 'true or false',
};

const YAML_HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs',
  DUPLICATE_KEY: 'This setting is given twice',
  MULTIPLE_DOCS: 'A workspace file holds one YAML document',
  NON_STRING_KEY: 'A value that starts with { must be in quotes',
  BAD_DQ_ESCAPE: "Inside double quotes \\ starts an escape; use 'single quotes'",
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes',
  BAD_SCALAR_START: 'Put this value in quotes',
  TAG_RESOLVE_FAILED: 'A value that starts with ! must be in quotes',
  UNEXPECTED_TOKEN: 'Unexpected text. Check the indentation, and put a value that holds { or [ in quotes',
};

/** The hints also replace messages of the parser's that quote the file, which may hold a password. */
export function yamlProblem(error: YAMLError, text: string): string {
  const line = text.slice(text.lastIndexOf('\n', error.pos[0]) + 1).split('\n', 1)[0] ?? '';
  if (line.includes('\u00a0'))
    return 'This line holds a no-break space, as text copied from a web page may. Retype it.';
  if (line.startsWith('```')) return 'Remove the ``` lines around the settings.';
  return `${YAML_HINTS[error.code] ?? error.message}.`;
}

/** Words for the issues that a schema has no message of its own for. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'too_small' && issue.minimum === 1) return 'must not be empty';
  return undefined;
};

/** Whether a number or a flag would be right, were it not text. */
const isQuoted = (issue: z.core.$ZodIssue, value: unknown): boolean =>
  issue.code === 'invalid_type' &&
  typeof value === 'string' &&
  (issue.expected === 'boolean' ? /^(true|false)$/.test(value) : issue.expected === 'number' && /^\d+$/.test(value));

/** One problem per wrong setting. Unknown names come first: a misspelling also explains what is missing. */
export function problemsOf(issues: z.core.$ZodIssue[], valueAt: (path: SettingPath) => unknown): Problem[] {
  const unknown: Problem[] = [];
  const wrong: Problem[] = [];
  const visit = (issue: z.core.$ZodIssue, base: SettingPath) => {
    const path = [...base, ...issue.path];
    const meant =
      issue.code === 'invalid_union' &&
      issue.errors.find((branch) => branch.some((inner) => inner.path.length || inner.code === 'unrecognized_keys'));
    if (meant) for (const inner of meant) visit(inner, path);
    else if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys) {
        // YAML makes a name of a URL on the wrong line, and of what follows a comma in `{ password: a,b }`.
        const isName = /^[\w-]+$/.test(key) && (path.length === 0 || valueAt([...path, key]) !== null);
        unknown.push({ path: [...path, key], message: 'is not a known setting', hidden: !isName });
      }
    } else if (issue.code !== 'custom' && valueAt(path) === undefined) wrong.push({ path, message: 'is missing' });
    else if (isQuoted(issue, valueAt(path))) wrong.push({ path, message: 'must be written without quotes' });
    else wrong.push({ path, message: valueAt(path) === null ? `has no value, and ${issue.message}` : issue.message });
  };
  for (const issue of issues) visit(issue, []);
  return [...unknown, ...wrong];
}

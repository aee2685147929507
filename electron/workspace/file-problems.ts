import type { YAMLError } from 'yaml';
import type { z } from 'zod';
import { KeyrowError } from '../../shared/errors.ts';
import { forZod, type Message, messageOfIssue, msg, sentence, zodMsg } from '../../shared/messages/message.ts';

export type SettingPath = readonly PropertyKey[];

export interface Problem {
  path: SettingPath;
  message: Message;
  /** The last name of the path may be part of a password. */
  hidden?: boolean;
}

const KINDS: Record<string, Message> = {
  string: msg('workspace.mustBeText'),
  object: msg('workspace.mustBeBlock'),
  record: msg('workspace.mustBeBlock'),
  array: msg('workspace.mustBeList'),
  boolean: msg('workspace.mustBeBoolean'),
};

const YAML_HINTS: Partial<Record<YAMLError['code'], Message>> = {
  TAB_AS_INDENT: msg('workspace.indentWithSpaces'),
  DUPLICATE_KEY: msg('workspace.settingGivenTwice'),
  MULTIPLE_DOCS: msg('workspace.severalDocuments'),
  NON_STRING_KEY: msg('workspace.quoteBrace'),
  BAD_DQ_ESCAPE: msg('workspace.badEscape'),
  BLOCK_AS_IMPLICIT_KEY: msg('workspace.checkIndentation'),
  BAD_SCALAR_START: msg('workspace.quoteValue'),
  TAG_RESOLVE_FAILED: msg('workspace.quoteExclamationMark'),
  UNEXPECTED_TOKEN: msg('workspace.unexpectedText'),
};

/** The text for the parser, which takes no lone CR for a line break, and no-break spaces for the start of a name. */
export function yamlSource(path: string, text: string): string {
  const source = text.replace(/\r(?!\n)/g, '\n');
  const line = source.split('\n').findIndex((each) => /^ *\u00a0\s*([\w.-]+:|- )/.test(each)) + 1;
  if (line === 0) return source;
  const pos = msg('workspace.line', { path, line });
  throw new KeyrowError(
    'invalid',
    msg('workspace.notValidYaml', { pos, broken: msg('workspace.lineHoldsNoBreakSpace') }),
  );
}

/** The hints also replace messages of the parser's that quote the file, which may hold a password. */
export function yamlProblem(error: YAMLError, text: string): Message {
  const line = text.slice(text.lastIndexOf('\n', error.pos[0]) + 1).split('\n', 1)[0] ?? '';
  if (line.includes('\u00a0')) return msg('workspace.lineHoldsNoBreakSpace');
  if (line.startsWith('```')) return msg('workspace.removeCodeFence');
  return sentence(YAML_HINTS[error.code] ?? error.message);
}

/** Words for the issues that a schema has no message of its own for. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type')
    return forZod(KINDS[issue.expected] ?? msg('workspace.mustBeOfType', { expected: issue.expected }));
  if (issue.code === 'too_small' && issue.minimum === 1) return zodMsg('workspace.mustNotBeEmpty');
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
        unknown.push({ path: [...path, key], message: msg('workspace.notKnownSetting'), hidden: !isName });
      }
    } else if (issue.code !== 'custom' && valueAt(path) === undefined)
      wrong.push({ path, message: msg('workspace.isMissing') });
    else if (isQuoted(issue, valueAt(path))) wrong.push({ path, message: msg('workspace.mustBeUnquoted') });
    else
      wrong.push({
        path,
        message:
          valueAt(path) === null
            ? msg('workspace.hasNoValueAnd', { issue: messageOfIssue(issue) })
            : messageOfIssue(issue),
      });
  };
  for (const issue of issues) visit(issue, []);
  return [...unknown, ...wrong];
}

import { basename } from 'node:path';
import { type Document, LineCounter, parseAllDocuments } from 'yaml';
import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { readTextFile } from '../../workspace/disk.ts';
import { yamlProblem, yamlSource } from '../../workspace/file-problems.ts';

const NAMES = {
  spring: /^application(-.+)?\.(ya?ml|properties)$/,
  compose: /^(docker-)?compose([.-].+)?\.ya?ml$/,
  env: /^\.env([.-].+)?$|\.env$/,
};

export type Kind = keyof typeof NAMES;

/** The kind of settings that a file of this name holds. */
export const kindOf = (path: string): Kind | undefined =>
  (['spring', 'compose', 'env'] as const).find((kind) => NAMES[kind].test(basename(path).toLowerCase()));

export const isProperties = (path = ''): boolean => /\.properties$/i.test(path);

export const isBlock = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every value is text, so that a password such as `0123` stays as it is written. */
export async function readYaml(path: string): Promise<{ document: Document; data: unknown }[]> {
  const text = yamlSource(path, await readTextFile(path));
  const lineCounter = new LineCounter();
  const options = { lineCounter, prettyErrors: false, schema: 'failsafe', merge: true, logLevel: 'error' } as const;
  return parseAllDocuments(text, { ...options, customTags: ['null'] }).map((document) => {
    // Maven fills in `@name@` before Spring reads the file.
    const broken = document.errors.find(({ pos }) => !/^@[\w.-]+@/.test(text.slice(...pos.with(1, pos[0] + 100))));
    if (broken) {
      const pos = msg('workspace.line', { path, line: lineCounter.linePos(broken.pos[0]).line });
      throw new KeyrowError('invalid', msg('workspace.notValidYaml', { pos, broken: yamlProblem(broken, text) }));
    }
    try {
      return { document, data: document.toJS() };
    } catch (error) {
      throw new KeyrowError('invalid', msg('workspace.yamlNotRead', { path, reason: messageOf(error).split(':')[0] }));
    }
  });
}

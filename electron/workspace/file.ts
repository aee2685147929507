import { type Document, isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { KeyrowError, messageOf } from '../../shared/errors.ts';
import { joined, type Message, msg } from '../../shared/messages/message.ts';
import { type WorkspaceSettings, workspaceSchema } from '../../shared/settings/workspace.ts';
import { readTextFile } from './disk.ts';
import { plainWords, problemsOf, type SettingPath, yamlProblem, yamlSource } from './file-problems.ts';

const MAX_PROBLEMS = 8;

export interface WorkspaceFile {
  path: string;
  text: string;
  document: Document;
  settings: WorkspaceSettings;
  /** The file and the line of a setting, or of the nearest block around it. */
  locate(setting: SettingPath): Message;
}

const isBlock = (value: unknown): value is Record<PropertyKey, unknown> => typeof value === 'object' && value !== null;

function offsetOf(document: Document, setting: SettingPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const name of setting) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
    if (!isScalar(pair?.key)) break;
    offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  return offset;
}

export function parseWorkspaceFile(path: string, text: string): WorkspaceFile {
  const lineCounter = new LineCounter();
  const source = yamlSource(path, text);
  const document = parseDocument(source, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  const at = (offset: number) => msg('workspace.line', { path, line: lineCounter.linePos(offset).line });
  const locate = (setting: SettingPath) => at(offsetOf(document, setting));
  const invalid = (message: Message) => new KeyrowError('invalid', message);

  const [broken] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (broken)
    throw invalid(msg('workspace.notValidYaml', { pos: at(broken.pos[0]), broken: yamlProblem(broken, source) }));
  let written: unknown;
  try {
    written = document.toJS();
  } catch (error) {
    throw invalid(msg('workspace.yamlNotRead', { path, reason: messageOf(error).split(':')[0] }));
  }
  if (!isBlock(written) || Array.isArray(written)) {
    throw invalid(msg('workspace.holdsNoSettings', { path }));
  }
  if (Number(written.version) > 1) {
    throw invalid(msg('workspace.versionTooNew', { detail: locate(['version']), version: String(written.version) }));
  }

  const version = written.version === '1' ? 1 : written.version;
  const given = { ...written, version, mappings: written.mappings ?? undefined };
  const result = workspaceSchema.safeParse(given, { error: plainWords });
  if (result.success) return { path, text, document, settings: result.data, locate };

  const valueAt = (setting: SettingPath) =>
    setting.reduce<unknown>((block, name) => (isBlock(block) ? block[name] : undefined), written);
  const problems = problemsOf(result.error.issues, valueAt).map(({ path: setting, message, hidden }) => {
    const words = setting[0] === 'version' ? msg('workspace.mustBeGiven') : message;
    return msg('workspace.wrongSetting', {
      place: locate(setting),
      setting: (hidden ? setting.with(-1, '***') : setting).join('.'),
      problem: words,
    });
  });
  throw invalid(joined(problems.slice(0, MAX_PROBLEMS), '\n'));
}

export const readWorkspaceFile = async (path: string): Promise<WorkspaceFile> =>
  parseWorkspaceFile(path, await readTextFile(path));

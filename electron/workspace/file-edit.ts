import { isDeepStrictEqual } from 'node:util';
import { type Document, isCollection, isMap, isNode, isScalar, isSeq, type YAMLMap } from 'yaml';
import { KeyrowError } from '../../shared/errors.ts';
import { groupBy } from '../../shared/group-by.ts';
import { msg } from '../../shared/messages/message.ts';
import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';
import { readSmallFile, writeAtomically } from './disk.ts';
import { parseWorkspaceFile, type WorkspaceFile } from './file.ts';

const LINE_BREAK = /\r\n?|\n/;

const isBlock = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Settings are the same if they would be written the same: `undefined` is absence. */
export const sameSettings = (a: unknown, b: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify([a])), JSON.parse(JSON.stringify([b])));

/** Settings that read best on one line, as do the codes of each column under `values`. */
const ON_ONE_LINE = new Set<unknown>(['join', 'through', 'ignore']);

function tidy(node: unknown, name: unknown, within: unknown): void {
  if (!isCollection(node)) return;
  const isNamedByUser = within === 'mappings' || within === 'related';
  if (!isNamedByUser && (ON_ONE_LINE.has(name) || within === 'values')) node.flow = true;
  else if (isMap(node)) for (const { key, value } of node.items) tidy(value, String(key), isNamedByUser ? '' : name);
}

/** Changes only the nodes whose value differs, so that the others keep their comments and their style. */
function patch(document: Document, path: string[], old: unknown, value: unknown): void {
  if (sameSettings(old, value)) return;
  const node = path.length ? document.getIn(path, true) : document.contents;
  const [name, within] = [path.at(-1), path.at(-2)];
  if (value === undefined) document.deleteIn(path);
  else if (isMap(node) && isBlock(old) && isBlock(value)) {
    if (node.items.length === 0 || (value.related && !old.related)) node.flow = false;
    const before = new Map(Object.entries(old));
    if (name === 'related') renameRelation(node, before, value);
    for (const each of new Set([...before.keys(), ...Object.keys(value)])) {
      patch(document, [...path, each], before.get(each), value[each]);
    }
  } else if (isScalar(node) && typeof value === typeof node.value && typeof value !== 'object') node.value = value;
  else {
    const fresh = document.createNode(value, { aliasDuplicateObjects: false });
    tidy(fresh, name, within);
    if (isSeq(node) && isSeq(fresh)) {
      fresh.flow = node.flow;
      fresh.items = fresh.items.map((item) => node.items.find((kept) => sameSettings(kept, item)) ?? item);
    }
    if (isNode(node)) {
      const remarks = [node.commentBefore, node.comment].filter(Boolean).join('\n');
      fresh[isScalar(fresh) ? 'comment' : 'commentBefore'] = remarks || undefined;
    }
    document.setIn(path, fresh);
  }
}

/** A relation that takes the place of one with another name keeps that one's node, and so its comments. */
function renameRelation(node: YAMLMap, before: Map<string, unknown>, after: Record<string, unknown>): void {
  const tableOf = (relation: unknown) => isBlock(relation) && relation.table;
  for (const [from, relation] of [...before].filter(([name]) => !Object.hasOwn(after, name))) {
    const to = Object.keys(after).find((name) => !before.has(name) && tableOf(after[name]) === tableOf(relation));
    const key = node.items.find((pair) => String(pair.key) === from)?.key;
    if (to === undefined || !isScalar(key)) continue;
    key.value = to;
    before.delete(from);
    before.set(to, relation);
  }
}

/** The YAML printer evens out spacing, so lines that the edit left alone are taken from the original. */
function print(original: string, before: Document, after: Document): string {
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  const indent = /^( +)[^\s#]/m.exec(original)?.[1]?.length ?? 2;
  const linesOf = (text: string) => text.trimEnd().split(LINE_BREAK);
  const [printed = [], edited = []] = [before, after].map((document) =>
    linesOf(document.toString({ indent, lineWidth: 0 })),
  );
  const spellings = groupBy(linesOf(original.slice(bom.length)), squeeze);
  const unchanged = new Set(printed);
  const lines = edited.map((line) => (unchanged.has(line) && spellings.get(squeeze(line))?.shift()) || line);
  return bom + [...lines, ''].join(LINE_BREAK.exec(original)?.[0] ?? '\n');
}

/** A line's indentation and its text, without the spacing within. */
const squeeze = (line: string): string => line.replace(/(?<=\S)\s+/g, '');

/** The file as it would be with these settings. `renamed` keeps a mapping's place and comments under its new name. */
export function withSettings(
  file: WorkspaceFile,
  settings: WorkspaceSettings,
  renamed?: { from: string; to: string },
): WorkspaceFile {
  const document = file.document.clone();
  let old = file.settings;
  const mappings = document.get('mappings');
  const oldMapping = renamed && old.mappings[renamed.from];
  if (oldMapping && isMap(mappings)) {
    for (const { key } of mappings.items) if (isScalar(key) && key.value === renamed.from) key.value = renamed.to;
    old = { ...old, mappings: { ...old.mappings, [renamed.to]: oldMapping } };
  }
  const byHand = (cause?: unknown) =>
    new KeyrowError('refused', msg('workspace.sharesSettingsThroughYamlAnchors', { path: file.path }), {
      cause,
    });
  let text: string;
  try {
    patch(document, [], old, settings);
    text = print(file.text, file.document, document);
  } catch (error) {
    throw byHand(error);
  }
  const edited = parseWorkspaceFile(file.path, text);
  if (!sameSettings(edited.settings, settings)) throw byHand();
  return edited;
}

export const changedOutside = (path: string): KeyrowError =>
  new KeyrowError('conflict', msg('workspace.changedOutside', { path }));

/** Writes `edited`, unless the file on disk is no longer the `original` that it was made from. */
export async function replaceFile(original: WorkspaceFile, edited: WorkspaceFile): Promise<void> {
  if ((await readSmallFile(original.path)).toString() !== original.text) throw changedOutside(original.path);
  if (edited.text !== original.text) await writeAtomically(original.path, edited.text);
}

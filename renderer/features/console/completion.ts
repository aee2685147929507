import type { Completion, CompletionSource } from '@codemirror/autocomplete';
import type { CommandDoc } from '../../../shared/api/console.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { lookUpCommand, nameOf } from '../../../shared/console/words.ts';

export type Docs = ReadonlyMap<string, CommandDoc>;

/** Quotes may still be open while typing, and a command's name needs none. */
const looseWords = (line: string) => line.trimStart().split(/\s+/).map(utf8);

export const docOf = (docs: Docs, line: string): CommandDoc | undefined => lookUpCommand(docs, looseWords(line));

function optionsAfter(docs: Docs, before: string): Completion[] {
  const words = looseWords(before).slice(0, -1);
  const parent = words.length === 0 ? '' : `${nameOf(words)} `;
  const names = words.length > 1 ? [] : [...docs.values()].filter(({ name }) => name.startsWith(parent));
  const commands = names
    .map(({ name, summary }) => ({ label: name.slice(parent.length), detail: summary }))
    .filter(({ label }) => !label.includes(' '));
  return commands.length > 0 ? commands : (docOf(docs, before)?.keywords ?? []).map((label) => ({ label }));
}

/** Offers a command, then its subcommand, then its keywords. */
export const completeFrom =
  (docs: Docs): CompletionSource =>
  ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const before = line.text.slice(0, pos - line.from);
    const typed = /\S*$/.exec(before)?.[0].toUpperCase() ?? '';
    if (typed === '' && !explicit) return null;
    const options = optionsAfter(docs, before)
      .filter(({ label }) => label.startsWith(typed))
      .sort((one, other) => one.label.localeCompare(other.label))
      .map((option) => ({ ...option, apply: `${option.label} ` }));
    return { from: pos - typed.length, options, filter: false };
  };

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import type { CommandDoc } from '../../../shared/api/console.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { lookUpCommand, nameOf } from '../../../shared/console/words.ts';

type Docs = ReadonlyMap<string, CommandDoc>;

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
const completeFrom =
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

interface Prompt {
  run(): void;
  cancel(): void;
  history(): string[];
}

/** Walks through the history as a shell does, and comes back to what was being typed. */
function historyStepper(history: Prompt['history']) {
  let back = 0;
  let typed = '';
  return (step: 1 | -1) =>
    (view: EditorView): boolean => {
      const { doc, selection } = view.state;
      const blocks = history();
      const recalled = back > 0 && blocks.at(-back) === doc.toString();
      const atEdge = doc.lineAt(selection.main.head).number === (step > 0 ? 1 : doc.lines);
      const untouched = recalled && selection.main.head === doc.length;
      if (!(atEdge || untouched) || completionStatus(view.state) === 'active') return false;
      if (!recalled) [back, typed] = [0, doc.toString()];
      if (back + step < 0 || back + step > blocks.length) return false;
      back += step;
      const insert = back === 0 ? typed : (blocks.at(-back) ?? '');
      view.dispatch({ changes: { from: 0, to: doc.length, insert }, selection: { anchor: insert.length } });
      return true;
    };
}

function completeFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** Enter runs what was typed: it takes a completion only if one was picked with the arrows. */
export function promptKeys(docs: Docs, prompt: Prompt): Extension[] {
  const recall = historyStepper(prompt.history);
  const run = (view: EditorView) => {
    if (!acceptCompletion(view)) prompt.run();
    return true;
  };
  const cancel = (view: EditorView) => {
    if (!completionStatus(view.state)) prompt.cancel();
    return false;
  };
  return [
    Prec.highest(
      keymap.of([
        { key: 'Enter', run },
        { key: 'Mod-Enter', run },
        { key: 'Tab', run: completeFirst },
        { key: 'Escape', run: cancel },
        { key: 'ArrowUp', run: recall(1) },
        { key: 'ArrowDown', run: recall(-1) },
      ]),
    ),
    autocompletion({
      override: [completeFrom(docs)],
      selectOnOpen: false,
      aboveCursor: true,
      icons: false,
      interactionDelay: 0,
    }),
    EditorView.theme({
      '.cm-tooltip.cm-tooltip-autocomplete > ul': {
        fontFamily: 'var(--mantine-font-family-monospace)',
        maxHeight: '176px',
      },
      '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '0 8px', lineHeight: '22px' },
      '.cm-completionDetail': { color: 'var(--kr-dim)', fontStyle: 'normal', marginLeft: '12px' },
    }),
  ];
}

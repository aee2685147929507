import {
  acceptCompletion,
  autocompletion,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { completeFrom, type Docs } from './completion.ts';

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

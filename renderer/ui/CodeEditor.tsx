import { json } from '@codemirror/lang-json';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { lua } from '@codemirror/legacy-modes/mode/lua';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import CodeMirror, { type ReactCodeMirrorProps, type ReactCodeMirrorRef } from '@uiw/react-codemirror';
import { type Ref, useMemo } from 'react';
import classes from './ui.module.css';

const LANGUAGES = { text: [], json: json(), lua: StreamLanguage.define(lua) } satisfies Record<string, Extension>;

const appearance = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px', backgroundColor: 'var(--kr-bg)', color: 'var(--kr-text)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mantine-font-family-monospace)', lineHeight: '1.6' },
    '.cm-content': { caretColor: 'var(--kr-text)' },
    '.cm-gutters': { backgroundColor: 'var(--kr-bg)', color: 'var(--kr-dim)', border: 'none' },
    '.cm-placeholder': { color: 'var(--kr-dim)', fontFamily: 'var(--mantine-font-family)' },
    '.cm-tooltip, .cm-panels': {
      backgroundColor: 'var(--kr-raised)',
      color: 'var(--kr-text)',
      border: '1px solid var(--kr-border-strong)',
    },
    '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--kr-selected)', color: 'var(--kr-text)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.bool, tags.null], color: 'var(--kr-violet)' },
      { tag: [tags.propertyName, tags.standard(tags.variableName)], color: 'var(--kr-accent)' },
      { tag: tags.string, color: 'var(--kr-ok)' },
      { tag: tags.number, color: 'var(--kr-warn)' },
      { tag: tags.comment, color: 'var(--kr-dim)' },
    ]),
  ),
];

interface Props extends Omit<ReactCodeMirrorProps, 'theme' | 'basicSetup'> {
  /** Names the editor for screen readers. */
  label: string;
  language?: keyof typeof LANGUAGES;
  lineNumbers?: boolean;
  /** Takes the height of its flex parent, where the default is that of its text. */
  fill?: boolean;
  ref?: Ref<ReactCodeMirrorRef>;
}

/** Keep `extensions` stable between renders: a new array reconfigures the editor. */
export function CodeEditor({ label, language = 'text', lineNumbers = true, fill, extensions, ...rest }: Props) {
  const all = useMemo(
    () => [
      ...(extensions ?? []),
      appearance,
      LANGUAGES[language],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    ],
    [extensions, language, label],
  );
  const basicSetup = useMemo(
    () => ({
      lineNumbers,
      foldGutter: lineNumbers && language === 'json',
      drawSelection: false,
      closeBrackets: false,
      highlightActiveLine: false,
      highlightActiveLineGutter: false,
    }),
    [lineNumbers, language],
  );
  return (
    <CodeMirror
      className={classes.editor}
      data-fill={fill || undefined}
      theme="none"
      indentWithTab={false}
      basicSetup={basicSetup}
      extensions={all}
      {...rest}
    />
  );
}

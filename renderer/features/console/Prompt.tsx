import type { EditorView, ViewUpdate } from '@codemirror/view';
import { Box, Menu, SegmentedControl, Stack, Text } from '@mantine/core';
import { useEffect, useMemo, useState } from 'react';
import { RUN_MODES } from '../../../shared/api/console.ts';
import { withoutSecrets } from '../../../shared/console/secrets.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { MoreMenu } from '../../ui/buttons.tsx';
import { CodeEditor } from '../../ui/CodeEditor.tsx';
import { useAction, useCall } from '../../ui/calls.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { errorText } from '../../ui/translated.ts';
import { docOf, promptKeys } from './prompt-keys.ts';
import { RunControls } from './RunControls.tsx';
import { cancel, execute, useConsole } from './store.tsx';
import { t } from './text.ts';

const replaceText = (view: EditorView, insert: string) =>
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });

/** Oldest first, each block once. What was just typed is recalled without waiting for the backend. */
const historyWith = (saved: string[] = []): string[] =>
  [...new Set([...saved, ...useConsole.getState().typed].reverse())].filter(Boolean).reverse();

/** What could not be sent comes back, to be corrected. */
async function submit(view: EditorView | undefined): Promise<void> {
  const { mode, node, running } = useConsole.getState();
  const text = view?.state.doc.toString() ?? '';
  if (!view || running || text.trim() === '') return;
  replaceText(view, '');
  useConsole.setState(({ typed }) => ({ typed: [...typed, withoutSecrets(text)] }));
  const sent = await execute('commands', (confirmed, signal) =>
    api.console.run({ text, mode, node, confirmed }, { signal }),
  );
  if (!sent && view.state.doc.length === 0) replaceText(view, text);
}

export function Prompt() {
  const mode = useConsole((state) => state.mode);
  const [draft] = useState(useConsole.getState().draft);
  const [view, setView] = useState<EditorView>();
  const [line, setLine] = useState('');
  const listed = useCall((signal) => api.console.docs(undefined, { signal }), []);
  const saved = useCall((signal) => api.console.history(undefined, { signal }), []);
  const forget = useAction(async () => {
    await api.console.clearHistory();
    useConsole.setState({ typed: [] });
    saved.reload();
  });

  const docs = useMemo(() => new Map(listed.data?.map((doc) => [doc.name, doc])), [listed.data]);
  const extensions = useMemo(
    () => promptKeys(docs, { run: () => submit(view), cancel, history: () => historyWith(saved.data) }),
    [docs, view, saved.data],
  );
  const [onUpdate] = useState(() => ({ state, docChanged }: ViewUpdate) => {
    setLine(state.doc.lineAt(state.selection.main.head).text.slice(0, 100));
    if (docChanged) useConsole.setState({ draft: state.doc.toString() });
  });

  const { command } = useParams('console');
  useEffect(() => {
    if (!view || command === undefined) return;
    replaceText(view, command);
    navigate('console', { tab: 'commands' });
  }, [view, command]);

  const doc = docOf(docs, line);
  return (
    <Stack className="foot" gap="xs" pt="sm" pb={10}>
      <ErrorNote error={saved.error} />
      <CodeEditor
        label={t('input')}
        placeholder={t('placeholder')}
        lineNumbers={false}
        maxHeight="30vh"
        autoFocus
        value={draft}
        extensions={extensions}
        onCreateEditor={setView}
        onUpdate={onUpdate}
      />
      <Box h={38} c="dimmed" fz="xs">
        <div className="mono clip" title={doc?.syntax} hidden={!doc}>
          <Text span inherit c="var(--kr-text)">
            {doc?.name}
          </Text>{' '}
          {doc?.syntax}
        </div>
        <div className="clip">
          {doc && [doc.summary, doc.complexity].filter(Boolean).join(' · ')}
          {!doc && (listed.error ? t('noDocs', { reason: errorText(listed.error) }) : t('keys'))}
        </div>
      </Box>
      <RunControls label={t('run')} onRun={() => submit(view)}>
        <SegmentedControl
          aria-label={t('mode')}
          data={t.options('modes', RUN_MODES)}
          value={mode}
          onChange={(mode) => useConsole.setState({ mode })}
        />
        <MoreMenu label={t('more')}>
          <Menu.Item
            onClick={() => useConsole.setState(({ commands }) => ({ commands: commands.filter(({ end }) => !end) }))}
          >
            {t('clear')}
          </Menu.Item>
          <Menu.Item onClick={() => forget.run()}>{t('forget')}</Menu.Item>
        </MoreMenu>
      </RunControls>
    </Stack>
  );
}

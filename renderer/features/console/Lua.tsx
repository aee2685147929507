import { Prec } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { Checkbox, Stack, TextInput } from '@mantine/core';
import { FileCode } from 'lucide-react';
import { api } from '../../api/client.ts';
import { CodeEditor } from '../../ui/CodeEditor.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { useOpenWorkspace, useWorkspace } from '../workspace/store.ts';
import { RunControls } from './RunControls.tsx';
import { execute, useConsole } from './store.tsx';
import { Transcript } from './Transcript.tsx';
import { t } from './text.ts';

function run(): boolean {
  const { script, node, running } = useConsole.getState();
  const readOnly = script.readOnly || useWorkspace.getState().workspace?.redis.readOnly === true;
  if (!running) {
    void execute('lua', (confirmed, signal) =>
      api.console.evaluate({ ...script, readOnly, node, confirmed }, { signal }),
    );
  }
  return true;
}

const extensions = [Prec.highest(keymap.of([{ key: 'Mod-Enter', run }]))];

export function Lua() {
  const draft = useConsole((state) => state.script);
  const runs = useConsole((state) => state.lua);
  const { readOnly } = useOpenWorkspace().redis;
  const edit = (changed: Partial<typeof draft>) =>
    useConsole.setState(({ script }) => ({ script: { ...script, ...changed } }));
  const empty = <EmptyState icon={FileCode} {...t.withAdvice('lua.empty')} />;
  return (
    <SplitPane id="lua" initial={55}>
      <Stack className="fill" gap="xs" p="md">
        <CodeEditor
          label={t('lua.script')}
          language="lua"
          fill
          extensions={extensions}
          value={draft.script}
          onChange={(script) => edit({ script })}
        />
        {(['keys', 'args'] as const).map((name) => (
          <TextInput
            key={name}
            label={t(`lua.${name}`)}
            placeholder={t('lua.words')}
            spellCheck={false}
            value={draft[name]}
            onChange={(event) => edit({ [name]: event.currentTarget.value })}
            onKeyDown={(event) => event.key === 'Enter' && run()}
          />
        ))}
        <RunControls label={t('lua.run')} onRun={run}>
          <Checkbox
            label={t('lua.readOnly')}
            disabled={readOnly}
            checked={readOnly || draft.readOnly}
            onChange={(event) => edit({ readOnly: event.currentTarget.checked })}
          />
        </RunControls>
      </Stack>
      <Transcript runs={runs} empty={empty} />
    </SplitPane>
  );
}

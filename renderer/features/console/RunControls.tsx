import { Group, NativeSelect } from '@mantine/core';
import { Database, Hourglass, Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { RunButton } from '../../ui/buttons.tsx';
import { useCall } from '../../ui/calls.ts';
import { Mark } from '../../ui/marks.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { cancel, useConsole } from './store.tsx';
import { t } from './text.ts';

/** Where the next command will go, and the button that sends or cancels it. */
export function RunControls({ label, onRun, children }: { label: string; onRun(): void; children?: ReactNode }) {
  const running = useConsole((state) => state.running);
  const node = useConsole((state) => state.node);
  const revision = useConsole((state) => state.revision);
  const { data: state } = useCall((signal) => api.console.state(undefined, { signal }), [], revision);
  const { db } = useOpenWorkspace().redis;
  return (
    <Group gap="xs">
      {children}
      {state && state.nodes.length > 0 && (
        <NativeSelect
          aria-label={t('node')}
          title={t('node')}
          data={state.nodes}
          value={node}
          onChange={(event) => useConsole.setState({ node: event.currentTarget.value })}
        />
      )}
      <Group gap="sm" ml="auto">
        {state?.inTransaction && (
          <Mark icon={Hourglass} tone="warn">
            {t('inTransaction')}
          </Mark>
        )}
        {state && (
          <Mark icon={Database} tone={state.db === db ? 'dim' : 'warn'}>
            {t('database', { db: state.db })}
          </Mark>
        )}
        <RunButton
          running={running !== undefined}
          miw={96}
          leftSection={running ? <Square size={11} fill="currentColor" /> : <Play size={13} />}
          onClick={running ? cancel : onRun}
        >
          {running ? t('cancel') : label}
        </RunButton>
      </Group>
    </Group>
  );
}

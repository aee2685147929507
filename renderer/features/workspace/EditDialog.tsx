import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { EditorDialog } from '../../ui/EditorDialog.tsx';
import { ErrorNote, LoadingState } from '../../ui/states.tsx';
import { editConnections, useDialogs } from './actions.ts';
import { ConnectionEditor } from './form/ConnectionEditor.tsx';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';

const close = () => editConnections(undefined);

function Editor({ path }: { path: string }) {
  const { data: basedOn, error, reload } = useCall((signal) => api.workspace.form({ path }, { signal }), [path]);
  const isOpen = useWorkspace(({ workspace }) => Boolean(workspace));
  const [unsaved, setUnsaved] = useState(false);
  return (
    <EditorDialog unsaved={unsaved} onClose={close} title={t('form.editTitle')} size={840}>
      <ErrorNote error={error} onRetry={reload} />
      {!basedOn && !error && <LoadingState />}
      {basedOn && (
        <>
          <Text c="dimmed" mb="sm" style={{ overflowWrap: 'anywhere' }}>
            <span className="mono">{path}</span>
            {isOpen && ` · ${t('form.editWarning')}`}
          </Text>
          <ConnectionEditor
            initial={basedOn}
            path={path}
            act={t('form.save')}
            submit={(form, given) => api.workspace.update({ path, form, basedOn, ...given })}
            onDone={close}
            onReload={reload}
            onUnsaved={setUnsaved}
            actions={<Button onClick={close}>{t('cancel')}</Button>}
          />
        </>
      )}
    </EditorDialog>
  );
}

export function EditDialog() {
  const path = useDialogs((state) => state.editing);
  return path && <Editor path={path} />;
}

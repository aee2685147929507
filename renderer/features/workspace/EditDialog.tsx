import { Button, Modal, Text } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { ErrorNote, LoadingState } from '../../ui/states.tsx';
import { editConnections, useDialogs } from './actions.ts';
import { useAsking } from './attempt.ts';
import { ConnectionEditor } from './form/ConnectionEditor.tsx';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';

const close = () => editConnections(undefined);

function Editor({ path }: { path: string }) {
  const { data: basedOn, error, reload } = useCall((signal) => api.workspace.form({ path }, { signal }), [path]);
  const isOpen = useWorkspace(({ workspace }) => Boolean(workspace));
  if (error) return <ErrorNote error={error} onRetry={reload} />;
  if (!basedOn) return <LoadingState />;
  return (
    <>
      <Text c="dimmed" mb="sm" truncate>
        <span className="mono">{path}</span>
        {isOpen && ` · ${t('form.editWarning')}`}
      </Text>
      <ConnectionEditor
        initial={basedOn}
        path={path}
        act={t('form.save')}
        submit={(form, given) => api.workspace.update({ path, form, basedOn, ...given })}
        onDone={close}
        actions={<Button onClick={close}>{t('cancel')}</Button>}
      />
    </>
  );
}

export function EditDialog() {
  const path = useDialogs((state) => state.editing);
  const isAsking = useAsking(({ asked }) => asked !== undefined);
  if (!path) return null;
  return (
    <Modal
      opened
      onClose={close}
      title={t('form.editTitle')}
      size={840}
      closeOnClickOutside={false}
      closeOnEscape={!isAsking}
    >
      <Editor path={path} />
    </Modal>
  );
}

import { Button, type ModalProps, Text } from '@mantine/core';
import { EditorDialog } from '../../ui/EditorDialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { t } from '../../ui/text.ts';
import { reloadWorkspace } from './actions.ts';
import { SaveError } from './SaveError.tsx';
import { useOpenWorkspace } from './store.ts';
import classes from './workspace.module.css';

interface Props extends Omit<ModalProps, 'opened' | 'onSubmit'> {
  unsaved: boolean;
  /** The width of the first of its two panes. */
  firstPane: string;
  saving: { pending: boolean; error?: unknown; clearError(): void };
  /** What saving will do. */
  remark: string;
  act: string;
  onSubmit(): void;
}

/** A form that is saved to the workspace file. Put it in the `overlay` slot, so that it outlasts a reload of the file. */
export function SettingsDialog({ firstPane, saving, remark, act, onSubmit, children, ...dialog }: Props) {
  const { path } = useOpenWorkspace();

  return (
    <EditorDialog classNames={{ content: 'sheet', body: 'fill' }} {...dialog}>
      <Form
        className={classes.settings}
        style={{ gridTemplateColumns: `${firstPane} minmax(0, 1fr)` }}
        onSubmit={onSubmit}
        noValidate
      >
        {children}
        <div className="sheet-footer">
          <div className="fill">
            <SaveError saving={saving} onReload={() => reloadWorkspace(path)} />
            {!saving.error && <Text c="dimmed">{remark}</Text>}
          </div>
          <Button onClick={dialog.onClose}>{t('cancel')}</Button>
          <Button type="submit" variant="filled" loading={saving.pending}>
            {act}
          </Button>
        </div>
      </Form>
    </EditorDialog>
  );
}

import { Button, Group, type ModalProps, Stack } from '@mantine/core';
import { Fragment, type ReactNode, useEffect, useState } from 'react';
import { create } from 'zustand';
import { useAction } from '../../../ui/calls.ts';
import { EditorDialog } from '../../../ui/EditorDialog.tsx';
import { Form } from '../../../ui/Form.tsx';
import { ErrorNote } from '../../../ui/states.tsx';
import { t } from '../text.ts';

const useDialog = create<{ dialog?: ReactNode; opener?: Element | null; count: number }>(() => ({ count: 0 }));

export function openDialog(dialog: ReactNode): void {
  useDialog.setState(({ count }) => ({ dialog, opener: document.activeElement, count: count + 1 }));
}

export function closeDialog(): void {
  const { opener } = useDialog.getState();
  useDialog.setState({ dialog: undefined, opener: undefined });
  if (opener instanceof HTMLElement) opener.focus();
}

export function DialogHost() {
  const { dialog, count } = useDialog();
  useEffect(() => closeDialog, []);
  return <Fragment key={count}>{dialog}</Fragment>;
}

type DialogProps = Pick<ModalProps, 'title' | 'size' | 'children'>;

export function KeyDialog({ unsaved = false, ...props }: DialogProps & { unsaved?: boolean; closeOnEscape?: boolean }) {
  return <EditorDialog unsaved={unsaved} onClose={closeDialog} {...props} />;
}

interface FormProps extends DialogProps {
  /** The button's text, which names the act. */
  act: string;
  /** What it throws is shown in the form. The form closes unless it gives false. */
  onSubmit(): unknown;
  disabled?: boolean;
  otherActions?: ReactNode;
}

export function FormDialog({ act, onSubmit, disabled, otherActions, children, ...dialog }: FormProps) {
  const [isTypedIn, setTypedIn] = useState(false);
  const submit = useAction(async () => (await onSubmit()) === false || closeDialog(), { inline: true });
  return (
    <KeyDialog unsaved={isTypedIn} closeOnEscape={!submit.pending} {...dialog}>
      <Form
        onInput={({ nativeEvent }) => nativeEvent instanceof InputEvent && setTypedIn(true)}
        onSubmit={() => submit.pending || submit.run()}
      >
        <Stack gap="sm">
          {children}
          <ErrorNote error={submit.error} />
          <Group justify="flex-end" gap="xs">
            <Button onClick={closeDialog}>{t('cancel')}</Button>
            {otherActions}
            <Button type="submit" variant="filled" disabled={disabled} loading={submit.pending}>
              {act}
            </Button>
          </Group>
        </Stack>
      </Form>
    </KeyDialog>
  );
}

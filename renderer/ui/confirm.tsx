import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Dialog } from './Dialog.tsx';
import { t } from './text.ts';

interface Question {
  title: string;
  body?: ReactNode;
  /** The button's text, which names the act. */
  act: string;
  /** The other button's text, where "Cancel" would be unclear. */
  cancel?: string;
  danger?: boolean;
}

const useAsked = create<{ opened: boolean; question?: Question; resolve?(agreed: boolean): void }>(() => ({
  opened: false,
}));

function answer(agreed: boolean): void {
  useAsked.getState().resolve?.(agreed);
  useAsked.setState({ opened: false, resolve: undefined });
}

/** Resolves to whether the user agreed. */
export function confirm(question: Question): Promise<boolean> {
  answer(false);
  return new Promise((resolve) => useAsked.setState({ opened: true, question, resolve }));
}

export function ConfirmHost() {
  const { opened, question } = useAsked();
  const danger = question?.danger;
  return (
    <Dialog opened={opened} onClose={() => answer(false)} title={question?.title} zIndex={290}>
      <div style={{ overflowWrap: 'anywhere' }}>{question?.body}</div>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button data-autofocus={danger || undefined} onClick={() => answer(false)}>
          {question?.cancel ?? t('cancel')}
        </Button>
        <Button
          data-autofocus={!danger || undefined}
          variant="filled"
          color={danger ? 'red' : undefined}
          onClick={() => answer(true)}
        >
          {question?.act}
        </Button>
      </Group>
    </Dialog>
  );
}

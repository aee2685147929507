import { Button, Group, TextInput } from '@mantine/core';
import { type SyntheticEvent, useState } from 'react';
import { EditorDialog } from '../../ui/EditorDialog.tsx';
import { errorText } from '../../ui/translated.ts';
import { setSettleTime, useSettleTime } from './settle-time.ts';
import { startComparison } from './store.ts';
import { t } from './text.ts';

export function SettleDialog({ mapping, onClose }: { mapping: string; onClose(): void }) {
  const saved = useSettleTime(({ text }) => text);
  const [typed, setTyped] = useState(saved);
  const [problem, setProblem] = useState<string>();

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    try {
      setSettleTime(typed.trim());
    } catch (error) {
      return setProblem(errorText(error));
    }
    onClose();
    void startComparison(mapping);
  }

  return (
    <EditorDialog unsaved={typed !== saved} onClose={onClose} title={t('settle.title')}>
      <form onSubmit={submit}>
        <TextInput
          data-autofocus
          label={t('settle.label')}
          description={t('settle.hint')}
          placeholder="1s"
          value={typed}
          error={problem}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Group justify="flex-end" gap="xs" mt="md">
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button type="submit" variant="filled">
            {t('again')}
          </Button>
        </Group>
      </form>
    </EditorDialog>
  );
}

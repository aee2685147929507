import { Button, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { isCacheOnly, type Side } from '../../../shared/settings/mapping.ts';
import { useAction } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { changeMapping, settingsOf } from './store.ts';
import { TruthChoice } from './TruthChoice.tsx';
import { t } from './text.ts';

/** Nothing is chosen at first: a wrong guess here would destroy data. */
export function TruthDialog({ mapping, answer }: { mapping: string; answer(truth?: Side): void }) {
  const [truth, setTruth] = useState<Side>();
  const saving = useAction(
    async () => {
      await changeMapping(mapping, { truth });
      answer(truth);
    },
    { inline: true },
  );
  return (
    <Dialog opened onClose={() => answer()} title={t('truth.askTitle', { name: mapping })} size={480}>
      <Stack gap="sm">
        <Text c="dimmed">{t('truth.askBody')}</Text>
        <TruthChoice cacheOnly={isCacheOnly(settingsOf(mapping))} value={truth} onChange={setTruth} />
        <ErrorNote error={saving.error} />
        <Group justify="flex-end" gap="xs">
          <Button onClick={() => answer()}>{t('cancel')}</Button>
          <Button variant="filled" disabled={!truth} loading={saving.pending} onClick={() => saving.run()}>
            {t('truth.askAct')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}

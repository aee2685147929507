import { Stack, Text } from '@mantine/core';
import { Store } from 'lucide-react';
import { api } from '../../api/client.ts';
import { IconTextButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { useDemo } from './store.ts';
import { t } from './text.ts';

export function TryDemo() {
  const demo = useDemo();
  const start = useAction(() => api.demo.start(), { inline: true });
  const starting = demo.phase === 'starting';

  return (
    <Stack gap="xs">
      <IconTextButton
        icon={Store}
        label={t('try')}
        justify="flex-start"
        loading={starting || start.pending}
        onClick={() => start.run()}
      />
      <Text c="dimmed" role="status">
        {starting ? (translated(demo.notice) ?? t(`steps.${demo.step}`)) : t('about')}
      </Text>
      <ErrorNote error={start.error} title={t('failed')} />
    </Stack>
  );
}

import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { create } from 'zustand';
import type { ProfileState } from '../../../shared/profile.ts';
import { api } from '../../api/client.ts';
import { RunButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { ErrorNote, Hint, Note } from '../../ui/states.tsx';
import { t } from './profile-text.ts';

/** Undefined until the backend has said. */
export const useProfile = create<{ profile?: ProfileState }>(() => ({}));

const LENGTHS = [10, 30, 60, 300].map((seconds) => ({ value: `${seconds}`, label: formatDuration(seconds * 1000) }));

/** Starts and stops `MONITOR`, always beside what it costs. */
export function ProfileBar({ profile }: { profile: ProfileState }) {
  const { phase, error, commands, startedAt, endsAt, unjudged } = profile;
  const [seconds, setSeconds] = useInputState('30');
  const running = phase === 'running';
  const toggle = useAction(
    () => (running ? api.activity.stopProfile() : api.activity.startProfile({ seconds: Number(seconds) })),
    { inline: true },
  );
  const values = { commands, time: formatTime(endsAt), length: formatDuration(endsAt - startedAt) };
  return (
    <Stack className="ruled" flex="none" gap="xs" px="md" py="xs">
      <Group gap="xs" wrap="nowrap">
        <NativeSelect
          flex="none"
          aria-label={t('length')}
          disabled={running}
          data={LENGTHS}
          value={seconds}
          onChange={setSeconds}
        />
        <RunButton running={running} miw={120} onClick={() => toggle.run()}>
          {t(running ? 'stop' : 'start')}
        </RunButton>
        <Text className="figures">{(running || commands > 0) && t(running ? 'running' : 'done', values)}</Text>
      </Group>
      <Hint>{t('cost')}</Hint>
      <ErrorNote error={error ?? toggle.error} />
      {unjudged > 0 && <Note tone="warn">{t('unjudged', { count: unjudged })}</Note>}
    </Stack>
  );
}

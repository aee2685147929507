import { Button, Group, NativeSelect, Text } from '@mantine/core';
import { useState } from 'react';
import { create } from 'zustand';
import type { ProfileState } from '../../../shared/profile.ts';
import { api, follow } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { ignoreSecondClick } from '../../ui/double-click.ts';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import classes from './activity.module.css';
import { t } from './profile-text.ts';

/** Undefined until the backend has said. */
export const useProfile = create<{ profile?: ProfileState }>(() => ({}));

/** Follows the open workspace's profiler, and returns its own clean-up. */
export function followProfile(): () => void {
  const stop = follow(
    (options) => api.activity.profile(undefined, options),
    (profile) => useProfile.setState({ profile }),
  );
  return () => {
    stop();
    useProfile.setState({ profile: undefined });
  };
}

const LENGTHS = [10, 30, 60, 300].map((seconds) => ({ value: `${seconds}`, label: formatDuration(seconds * 1000) }));

/** Starts and stops `MONITOR`, always beside what it costs. */
export function ProfileBar({ profile }: { profile: ProfileState }) {
  const { phase, error, commands, startedAt, endsAt, unjudged } = profile;
  const [seconds, setSeconds] = useState('30');
  const running = phase === 'running';
  const toggle = useAction(
    () => (running ? api.activity.stopProfile() : api.activity.startProfile({ seconds: Number(seconds) })),
    { inline: true },
  );
  const values = { commands, time: formatTime(endsAt), length: formatDuration(endsAt - startedAt) };
  return (
    <div className={classes.summary}>
      <Group gap="xs" wrap="nowrap">
        <NativeSelect
          flex="none"
          aria-label={t('length')}
          disabled={running}
          data={LENGTHS}
          value={seconds}
          onChange={(event) => setSeconds(event.currentTarget.value)}
        />
        <Button
          miw={120}
          variant={running ? 'default' : 'filled'}
          onClickCapture={ignoreSecondClick}
          onClick={() => toggle.run()}
        >
          {t(running ? 'stop' : 'start')}
        </Button>
        <Text className="figures">{(running || commands > 0) && t(running ? 'running' : 'done', values)}</Text>
      </Group>
      <Text c="dimmed" fz="xs">
        {t('cost')}
      </Text>
      <ErrorNote error={error ?? toggle.error} />
      {unjudged > 0 && <Note tone="warn">{t('unjudged', { count: unjudged })}</Note>}
    </div>
  );
}

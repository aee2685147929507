// biome-ignore-all lint/suspicious/noArrayIndexKey: a line of evidence has only its place

import { Box, Group, Stack, Text, Title } from '@mantine/core';
import { CircleAlert, CircleDashed, Shuffle } from 'lucide-react';
import type { Race } from '../../../shared/profile.ts';
import { CopyIcon } from '../../ui/buttons.tsx';
import { Mark } from '../../ui/marks.tsx';
import { EmptyState, LoadingState } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';
import classes from './activity.module.css';
import { Clock, OwnMark } from './marks.tsx';
import { ProfileBar, useProfile } from './profile.tsx';
import { t } from './profile-text.ts';

function RaceCard({ race: { kind, pattern, happened, couldHappen, client, evidence, fix } }: { race: Race }) {
  const title = t(`races.${kind}.title`);
  return (
    <Stack component="article" className="card" gap={6} aria-label={`${title} ${pattern}`}>
      <Group gap="xs" wrap="nowrap">
        <Title order={3} flex="none">
          {title}
        </Title>
        <span className="clip">
          <Value value={pattern} />
        </span>
        <Text ml="auto" flex="none" className="figures">
          <Mark icon={happened > 0 ? CircleAlert : CircleDashed} tone={happened > 0 ? 'danger' : 'warn'}>
            {happened > 0 ? t('races.times', { count: happened }) : t('races.seen', { count: couldHappen })}
          </Mark>
        </Text>
      </Group>
      <Text c="dimmed">{t(`races.${kind}.body`)}</Text>
      <table className={classes.grid} aria-label={t('races.evidence')}>
        <tbody>
          {evidence.map((line, index) => (
            <tr key={index} data-marked={line.client !== client || undefined}>
              <td width={130}>
                <Clock at={line.at} digits={6} />
              </td>
              <td width={150} className="mono">
                {line.client}
              </td>
              <td>
                {line.own && <OwnMark />}
                <Value value={line.text} />{' '}
                {line.client !== client && (
                  <Text span c="var(--kr-warn)" fz="xs" ml="xs">
                    {t('races.other')}
                  </Text>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <Text c="dimmed" flex="none">
          {t('races.fix')}
        </Text>
        <Box component="pre" className="mono" c="var(--kr-ok)">
          {fix}
        </Box>
        <CopyIcon text={fix} />
      </Group>
    </Stack>
  );
}

export function Races() {
  const { profile } = useProfile();
  if (!profile) return <LoadingState />;
  const groups = [
    { name: 'happened' as const, races: profile.races.filter(({ happened }) => happened > 0) },
    { name: 'could' as const, races: profile.races.filter(({ happened }) => happened === 0) },
  ].filter(({ races }) => races.length > 0);
  const state = profile.commands > 0 || profile.phase === 'running' ? 'none' : 'idle';
  return (
    <>
      <ProfileBar profile={profile} />
      {groups.length === 0 ? (
        <EmptyState icon={Shuffle} {...t.withAdvice(`races.${state}`)} />
      ) : (
        <div className="scroll">
          {groups.map(({ name, races }) => (
            <Stack key={name} component="section" aria-label={t(`races.${name}`)} gap="xs" p="md" maw={980}>
              <div>
                <Title order={2}>{t(`races.${name}`)}</Title>
                <Text c="dimmed">{t(`races.${name}Advice`)}</Text>
              </div>
              {races.map((race) => (
                <RaceCard key={`${race.kind} ${race.pattern}`} race={race} />
              ))}
            </Stack>
          ))}
        </div>
      )}
    </>
  );
}

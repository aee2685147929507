import { Button, Group, Stack, Text } from '@mantine/core';
import { Eye } from 'lucide-react';
import { type Consistency, HORIZONS_MS, type Tally } from '../../../shared/watch.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { LinkButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { formatDuration, formatPercent } from '../../ui/format.ts';
import type { Tone } from '../../ui/marks.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { useMappings } from '../mappings/store.ts';
import { WatchNotes, WatchSwitch } from './controls.tsx';
import { isOn, useWatch, useWatches } from './store.ts';
import { t } from './text.ts';
import classes from './watch.module.css';

const TONES: Tone[] = ['violet', 'accent', 'ok'];

const shareOf = (count: Tally[number] | undefined) => (count?.probed ? count.reflected / count.probed : null);

function ConsistencyChart({ mapping, consistency }: { mapping: string; consistency: Consistency }) {
  const { total, periods } = consistency;
  if (periods.length === 0) return <Text c="dimmed">{t('noSamples')}</Text>;
  const series = HORIZONS_MS.map((ms, index) => ({
    label: t('within', { time: formatDuration(ms) }),
    tone: TONES[index] ?? 'text',
    values: periods.map(({ tally }) => shareOf(tally[index])),
  }));
  return (
    <div className={classes.consistency}>
      <dl>
        {series.map(({ label }, index) => {
          const share = shareOf(total[index]);
          return (
            <div key={label}>
              <dt>{label}</dt>
              <dd className="figures">
                <b>{share === null ? '–' : formatPercent(share)}</b>{' '}
                {t('sampled', { count: total[index]?.probed ?? 0 })}
              </dd>
            </div>
          );
        })}
      </dl>
      <TimeChart
        label={t('chart', { mapping })}
        times={periods.map(({ at }) => at)}
        series={series}
        format={formatPercent}
        max={1}
      />
    </div>
  );
}

function WatchedMapping({ mapping }: { mapping: string }) {
  const state = useWatch(mapping);
  return (
    <Stack component="section" aria-label={mapping} gap="xs" className="ruled" px="md" py="sm">
      <Group gap="md" wrap="nowrap">
        <Text fw={600} className="clip">
          {mapping}
        </Text>
        <Text c="dimmed" className="figures" flex={1} truncate>
          {state && t('heard', { keys: state.heard.redis, rows: state.heard.sql, checked: state.checked })}
        </Text>
        {state && (
          <LinkButton onClick={() => navigate('compare', { mapping })}>
            {' '}
            {state.stale > 0 ? t('stale', { count: state.stale }) : t('openCompare')}
          </LinkButton>
        )}
        <WatchSwitch mapping={mapping} />
      </Group>
      <WatchNotes mapping={mapping} />
      {state && <ConsistencyChart mapping={mapping} consistency={state.consistency} />}
    </Stack>
  );
}

function WatchAll({ mappings }: { mappings: string[] }) {
  const act = useWatches((watches) => (mappings.every((name) => isOn(watches.get(name))) ? 'stop' : 'start'));
  const switching = useAction(() => Promise.all(mappings.map((mapping) => api.watch[act]({ mapping }))));
  return (
    <Button loading={switching.pending} onClick={() => switching.run()}>
      {t(`all.${act}`)}
    </Button>
  );
}

export function WatchTab() {
  const mappings = Object.keys(useMappings());
  if (mappings.length === 0) return <EmptyState icon={Eye} {...t.withAdvice('noMappings')} />;
  return (
    <div className="scroll">
      <Group className="ruled" px="md" py="sm" wrap="nowrap" justify="space-between">
        <Text c="dimmed">
          {t('about')} {t('reflected')}
        </Text>
        {mappings.length > 1 && <WatchAll mappings={mappings} />}
      </Group>
      {mappings.map((mapping) => (
        <WatchedMapping key={mapping} mapping={mapping} />
      ))}
    </div>
  );
}

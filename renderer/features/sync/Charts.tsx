import { Box, Text } from '@mantine/core';
import { ChartLine } from 'lucide-react';
import type { Side } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { useStream } from '../../ui/calls.ts';
import { formatDuration } from '../../ui/format.ts';
import { EmptyState, ErrorState } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { t } from './text.ts';

/** Samples come each second; a longer silence is a time when the engine was stopped. */
const GAP_MS = 3000;

export function Charts({ mapping, to }: { mapping: string; to: Side }) {
  const {
    data: samples = [],
    error,
    reload,
  } = useStream((signal) => api.sync.samples({ mapping }, { signal }), [mapping]);
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (samples.length === 0) {
    return (
      <EmptyState icon={ChartLine} title={t('charts.empty')}>
        {t('charts.emptyAdvice')}
      </EmptyState>
    );
  }
  const points = samples.flatMap((sample, index) => {
    const isAfterGap = sample.at - (samples[index - 1]?.at ?? sample.at) > GAP_MS;
    return isAfterGap ? [{ at: sample.at - 1000, written: null, lagMs: null }, sample] : [sample];
  });
  const times = points.map(({ at }) => at);
  return (
    <Box p="md" className="scroll" tabIndex={0}>
      <Text fw={600}>{t('charts.rate')}</Text>
      <TimeChart
        label={t('charts.rate')}
        times={times}
        height={140}
        series={[{ label: t('charts.written'), tone: to, values: points.map(({ written }) => written) }]}
      />
      <Text fw={600} mt="sm">
        {t('charts.lag')}
      </Text>
      <TimeChart
        label={t('charts.lag')}
        times={times}
        height={140}
        format={formatDuration}
        series={[{ label: t('charts.lagSeries'), tone: 'violet', values: points.map(({ lagMs }) => lagMs) }]}
      />
    </Box>
  );
}

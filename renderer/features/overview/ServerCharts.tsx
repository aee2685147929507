import { Group, Title } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useStream } from '../../ui/calls.ts';
import { formatCompact, formatNumber, formatPercent, formatSize } from '../../ui/format.ts';
import { ErrorNote, Hint, Note } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { translated } from '../../ui/translated.ts';
import { useOpenWorkspace } from '../workspace/store.ts';
import classes from './overview.module.css';
import { Section } from './parts.tsx';
import { t } from './text.ts';

const CHARTS = [
  { name: 'hitRate', tone: 'ok', format: formatPercent },
  { name: 'commandsPerSecond', tone: 'accent', format: formatCompact },
  { name: 'memory', tone: 'redis', format: formatSize },
  { name: 'evictionsPerSecond', tone: 'warn', format: formatCompact },
  { name: 'clients', tone: 'violet', format: formatNumber },
] as const;

export function ServerCharts() {
  const { data, error, reload } = useStream((signal) => api.overview.metrics(undefined, { signal }), []);
  const { product } = useOpenWorkspace().redis;
  const { samples = [], keys, maxMemory, evictionPolicy, problem } = data ?? {};
  const limit = maxMemory ? t('server.limit', { size: formatSize(maxMemory) }) : t('server.noLimit');
  const remarks: Record<string, string | undefined> = {
    memory: evictionPolicy && limit,
    evictionsPerSecond: evictionPolicy,
  };
  const detail = [product, keys !== undefined && t('keys', { count: keys })].filter(Boolean).join(' · ');
  return (
    <Section title={t('server.title')} detail={detail}>
      <ErrorNote error={error} onRetry={reload} mb="xs" />
      {problem && (
        <Note tone="warn" mb="xs" title={problem.denied ? t('server.denied') : undefined}>
          <div>{translated(problem.message)}</div>
          {problem.denied && t('server.grant')}
        </Note>
      )}
      {!problem?.denied && (
        <div className={classes.charts}>
          {CHARTS.map(({ name, tone, format }) => (
            <div key={name} className="card">
              <Group justify="space-between" wrap="nowrap">
                <Title order={3}>{t(`server.${name}`)}</Title>
                <Hint className="clip">{remarks[name]}</Hint>
              </Group>
              <TimeChart
                label={t(`server.${name}`)}
                height={96}
                max={name === 'hitRate' ? 1 : undefined}
                bytes={name === 'memory'}
                format={format}
                times={samples.map(({ at }) => at)}
                series={[{ label: t(`server.${name}Line`), tone, values: samples.map((sample) => sample[name]) }]}
              />
            </div>
          ))}
        </div>
      )}
    </Section>
  );
}

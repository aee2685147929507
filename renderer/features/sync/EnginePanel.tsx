import { Box, Button, Group, Progress, Stack, Text, Title } from '@mantine/core';
import { ChartLine } from 'lucide-react';
import { useState } from 'react';
import { totalOf } from '../../../shared/changes.ts';
import type { EngineStatus } from '../../../shared/engines.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useStream } from '../../ui/calls.ts';
import { formatAgo, formatDateTime, formatDuration, formatNumber } from '../../ui/format.ts';
import { PaneTabs } from '../../ui/PaneTabs.tsx';
import { EmptyState, ErrorState, Note } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { translated } from '../../ui/translated.ts';
import { useMappings } from '../mappings/store.ts';
import { Counters } from './Counters.tsx';
import { HoldChoice, QuestionNotices } from './choices.tsx';
import { EngineToolbar } from './EngineToolbar.tsx';
import { Direction, EngineMark } from './marks.tsx';
import { ParkedList } from './ParkedList.tsx';
import { PreflightTab } from './ReviewSheet.tsx';
import { isRunning } from './store.ts';
import classes from './sync.module.css';
import { t } from './text.ts';

function Figure({ label, value, under, title }: { label: string; value: string; under?: string; title?: string }) {
  return (
    <div>
      <dt className="clip">{label}</dt>
      <dd className="figures clip" title={title}>
        {value}
      </dd>
      {under && (
        <dd className={`clip ${classes.under}`} title={under}>
          {under}
        </dd>
      )}
    </div>
  );
}

function Figures({ engine }: { engine: EngineStatus }) {
  const { lagMs, pending, written, checkpoint, nextRunAt, feed } = engine;
  const whileRunning = (value: string) => (isRunning(engine) && engine.state !== 'standby' ? value : '–');
  return (
    <dl className={classes.figures}>
      {feed === 'schedule' ? (
        <Figure
          label={t('figures.nextRun')}
          value={nextRunAt === undefined ? '–' : formatAgo(nextRunAt)}
          under={nextRunAt === undefined ? undefined : formatDateTime(nextRunAt)}
        />
      ) : (
        <Figure label={t('figures.lag')} value={whileRunning(formatDuration(lagMs))} />
      )}
      <Figure label={t('figures.pending')} value={whileRunning(formatNumber(pending))} />
      <Figure label={t('figures.written')} value={formatNumber(totalOf(written))} />
      <Figure
        label={t('figures.checkpoint')}
        value={checkpoint ? formatAgo(checkpoint.at) : t('figures.noCheckpoint')}
        title={checkpoint && formatDateTime(checkpoint.at)}
        under={translated(checkpoint?.label)}
      />
    </dl>
  );
}

/** Samples come each second; a longer silence is a time when the engine was stopped. */
const GAP_MS = 3000;

function Charts({ mapping, to }: { mapping: string; to: Side }) {
  const {
    data: samples = [],
    error,
    reload,
  } = useStream((signal) => api.sync.samples({ mapping }, { signal }), [mapping]);
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (samples.length === 0) return <EmptyState icon={ChartLine} {...t.withAdvice('charts.empty')} />;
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

const TONES = { retrying: 'warn', standby: 'dim', stopped: 'danger' } as const;

/** A pass of a live engine is often over in a moment, and would make the panel jump. */
const RECORDS_WORTH_SHOWING = 20_000;

function Notices({ engine, onCheck }: { engine: EngineStatus; onCheck(): void }) {
  const { mapping, state, reason, hold, pass, releasedRun } = engine;
  const check = <Button onClick={onCheck}>{t('checks.show')}</Button>;
  const showRun = <Button onClick={() => navigate('history', { run: releasedRun })}>{t('showRun')}</Button>;
  return (
    <>
      {hold && <HoldChoice mapping={mapping} hold={hold} />}
      {reason && (state === 'retrying' || state === 'standby' || state === 'stopped') && (
        <Note tone={TONES[state]} title={t(`reasons.${state}`)} action={state !== 'standby' && check}>
          {translated(reason)}
        </Note>
      )}
      {state === 'behind' && <Note tone="warn">{t('behind')}</Note>}
      {pass && (state !== 'live' || pass.records > RECORDS_WORTH_SHOWING) && (
        <div>
          <Text c="dimmed" className="figures" mb={4}>
            {t('pass', { reason: translated(pass.reason), count: pass.records })}
          </Text>
          <Progress value={pass.progress * 100} aria-label={t('passProgress')} />
        </div>
      )}
      {releasedRun && !hold && <Note action={showRun}>{t('released')}</Note>}
    </>
  );
}

export function EnginePanel({ engine }: { engine: EngineStatus }) {
  const { mapping, feed, to, parked } = engine;
  const hasCounters = useMappings()[mapping]?.counters !== undefined;
  const [tab, setTab] = useState<string | null>(null);
  return (
    <Box component="section" className="fill scroll" bg="var(--kr-panel)" aria-label={mapping}>
      <Stack gap="sm" p="md" pt="sm">
        <Group gap="xs" wrap="nowrap">
          <Box flex={1} miw={0}>
            <Group gap="sm" wrap="nowrap">
              <Title order={2} fz={15} className="clip">
                {mapping}
              </Title>
              <span role="status">
                <EngineMark engine={engine} />
              </span>
            </Group>
            <Text c="dimmed">
              <Direction to={to} /> · {t(`feeds.${feed}`)}
            </Text>
          </Box>
          <EngineToolbar engine={engine} />
        </Group>
        {!engine.hold && <Figures engine={engine} />}
        <Notices engine={engine} onCheck={() => setTab('checks')} />
        {!engine.hold && (
          <QuestionNotices engine={engine} onShow={tab === 'parked' ? undefined : () => setTab('parked')} />
        )}
      </Stack>
      <PaneTabs
        value={tab}
        onChange={setTab}
        minHeight={260}
        tabs={[
          hasCounters && { id: 'counters', label: t('tabs.counters'), content: <Counters mapping={mapping} /> },
          { id: 'charts', label: t('tabs.charts'), content: <Charts mapping={mapping} to={to} /> },
          {
            id: 'parked',
            label: t('tabs.parked'),
            count: parked,
            tone: parked > 0 ? 'warn' : undefined,
            content: <ParkedList engine={engine} />,
          },
          { id: 'checks', label: t('tabs.checks'), content: <PreflightTab mapping={mapping} /> },
        ]}
      />
    </Box>
  );
}

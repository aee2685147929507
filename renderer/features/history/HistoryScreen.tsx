import { Text } from '@mantine/core';
import { CircleAlert, CircleStop, Ellipsis, History, Redo2, Undo2 } from 'lucide-react';
import { useEffect } from 'react';
import { type RunSummary, totalOf } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { useCall } from '../../ui/calls.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatDateTime, formatDay, formatNumber, formatTime } from '../../ui/format.ts';
import { Mark } from '../../ui/marks.tsx';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { useWrites } from '../plans/open-plan.ts';
import { RunPanel } from './RunPanel.tsx';
import { t } from './text.ts';

const RUNNING_POLL_MS = 2000;

const isToday = (epochMs: number) => new Date(epochMs).toDateString() === new Date().toDateString();

const MARKS = {
  damaged: { icon: CircleAlert, tone: 'danger' },
  running: { icon: Ellipsis, tone: 'dim' },
  cutShort: { icon: CircleStop, tone: 'warn' },
  partlyUndone: { icon: Undo2, tone: 'warn' },
  undone: { icon: Undo2, tone: 'dim' },
  inEffectAgain: { icon: Redo2, tone: 'dim' },
} as const;

const marksOf = ({ damage, progress, status }: RunSummary): (keyof typeof MARKS)[] => [
  ...(damage ? (['damaged'] as const) : []),
  ...(progress === 'complete' ? [] : [progress]),
  ...(status === 'inEffect' ? [] : [status]),
];

const columns: Column<RunSummary>[] = [
  {
    id: 'run',
    sortBy: ({ title }) => translated(title),
    header: t('columns.run'),
    cell: (run) => (
      <span title={translated(run.title)}>
        {marksOf(run).map((mark) => (
          <Mark key={mark} {...MARKS[mark]}>
            {t(`marks.${mark}`)}
            {' ·\u00a0'}
          </Mark>
        ))}
        {translated(run.title)}
      </span>
    ),
  },
  {
    id: 'changes',
    sortBy: (run) => totalOf(run.counts),
    header: t('columns.changes'),
    width: 80,
    align: 'right',
    cell: (run) => formatNumber(totalOf(run.counts)),
  },
  {
    id: 'when',
    sortBy: ({ startedAt }) => startedAt,
    header: t('columns.when'),
    width: 74,
    align: 'right',
    cell: ({ startedAt }) => (
      <Text span c="dimmed" title={formatDateTime(startedAt)}>
        {isToday(startedAt) ? formatTime(startedAt) : formatDay(startedAt)}
      </Text>
    ),
  },
];

function Runs() {
  const { data: runs, error, reload } = useCall((signal) => api.history.runs(undefined, { signal }), [], useWrites());
  const wanted = useParams('history').run;
  useEffect(() => {
    const timer = runs?.some(({ progress }) => progress === 'running')
      ? setTimeout(reload, RUNNING_POLL_MS)
      : undefined;
    return () => clearTimeout(timer);
  }, [runs, reload]);
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!runs) return <LoadingState />;

  const run = runs.find(({ id }) => id === wanted) ?? runs[0];
  if (!run) {
    return (
      <EmptyState icon={History} title={t('empty')}>
        {t('emptyAdvice')}
      </EmptyState>
    );
  }
  return (
    <SplitPane id="history" initial={40}>
      <DataTable
        name="runs"
        label={t('runs')}
        columns={columns}
        rows={runs}
        rowId={({ id }) => id}
        activeId={run.id}
        onActivate={({ id }) => navigate('history', { run: id })}
      />
      <RunPanel key={run.id} run={run} />
    </SplitPane>
  );
}

export function HistoryScreen() {
  return (
    <>
      <ScreenHeader title={t('title')} detail={t('detail')} />
      <Runs />
    </>
  );
}

import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { CircleAlert, CircleStop, Ellipsis, History, Redo2, Undo2 } from 'lucide-react';
import { useEffect } from 'react';
import { type RunSummary, totalOf } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { CopyIcon, IconTextButton } from '../../ui/buttons.tsx';
import { useCall } from '../../ui/calls.ts';
import { figureColumn } from '../../ui/columns.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatDateTime, formatDay, formatTime } from '../../ui/format.ts';
import { Mark } from '../../ui/marks.tsx';
import { usePagedRows } from '../../ui/paged-rows.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, ErrorState, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { ChangeList } from '../plans/ChangeList.tsx';
import { undoRun, useWrites } from '../plans/open-plan.ts';
import { Targets } from '../plans/parts.tsx';
import { t } from './text.ts';

const linkTo = (run: string) => <Button onClick={() => navigate('history', { run })}>{t('showIt')}</Button>;

function RunNotes({ run }: { run: RunSummary }) {
  const { damage, progress, planned, uncertain, status, takenBack, undoneBy, undoes } = run;
  const made = totalOf(run.counts);
  return (
    <>
      {damage && <Note tone="danger">{translated(damage)}</Note>}
      {progress === 'running' && <Note>{t('runningNote')}</Note>}
      {progress === 'cutShort' && (
        <Note tone="warn">
          {planned ? t('cutShortAt', { made, planned }) : t('cutShortNote')}{' '}
          {uncertain > 0 && t('uncertain', { count: uncertain })}
        </Note>
      )}
      {undoneBy && status === 'undone' && <Note action={linkTo(undoneBy)}>{t('undoneNote')}</Note>}
      {undoneBy && status === 'partlyUndone' && (
        <Note tone="warn" action={linkTo(undoneBy)}>
          {t('partlyUndoneNote', { takenBack, total: made + uncertain })}
        </Note>
      )}
      {status === 'inEffectAgain' && <Note>{t('inEffectAgainNote')}</Note>}
      {undoes && <Note action={linkTo(undoes)}>{t('undoesNote')}</Note>}
    </>
  );
}

function RunChanges({ run }: { run: RunSummary }) {
  const changes = usePagedRows(
    (page, signal) => api.history.changes({ run: run.id, page }, { signal }),
    [run.id],
    totalOf(run.counts),
  );
  const empty = <EmptyState title={t(run.damage ? 'nothingReadable' : 'noChanges')} />;
  return <ChangeList changes={changes} targets={run.targets} empty={empty} />;
}

function RunPanel({ run }: { run: RunSummary }) {
  const hasHeader = run.targets.length > 0;
  return (
    <>
      <Stack gap={6} px="md" py={10} bg="var(--kr-panel)" style={{ borderBottom: '1px solid var(--kr-border)' }}>
        <Group justify="space-between" wrap="nowrap">
          <Title order={2} className="clip">
            {translated(run.title)}
          </Title>
          <IconTextButton icon={Undo2} label={t('undo')} disabled={!hasHeader} onClick={() => undoRun(run.id)} />
        </Group>
        <Group gap="4px 16px" c="dimmed">
          <Targets targets={run.targets} />
          {formatDateTime(run.startedAt)}
          <Group gap={2}>
            <span className="mono">{run.id}</span>
            <CopyIcon text={run.id} label={t('copyId')} />
          </Group>
        </Group>
        <RunNotes run={run} />
      </Stack>
      {hasHeader ? <RunChanges run={run} /> : <EmptyState title={t('nothingReadable')} />}
    </>
  );
}

const RUNNING_POLL_MS = 2000;

const isToday = (epochMs: number) => new Date(epochMs).toDateString() === new Date().toDateString();

const when = (at: number) => (
  <Text span c="dimmed" title={formatDateTime(at)}>
    {isToday(at) ? formatTime(at) : formatDay(at)}
  </Text>
);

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
  figureColumn('changes', t('columns.changes'), 80, (run) => totalOf(run.counts)),
  figureColumn('when', t('columns.when'), 74, ({ startedAt }) => startedAt, when),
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
  if (!run) return <EmptyState icon={History} {...t.withAdvice('empty')} />;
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

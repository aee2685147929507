import { Button, Group, Stack, Title } from '@mantine/core';
import { Undo2 } from 'lucide-react';
import { type RunSummary, totalOf } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { CopyIcon } from '../../ui/CopyIcon.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { usePagedRows } from '../../ui/paged-rows.ts';
import { EmptyState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { ChangeList } from '../plans/ChangeList.tsx';
import { undoRun } from '../plans/open-plan.ts';
import { Targets } from '../plans/Targets.tsx';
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

export function RunPanel({ run }: { run: RunSummary }) {
  const hasHeader = run.targets.length > 0;
  return (
    <>
      <Stack gap={6} px="md" py={10} bg="var(--kr-panel)" style={{ borderBottom: '1px solid var(--kr-border)' }}>
        <Group justify="space-between" wrap="nowrap">
          <Title order={2} className="clip">
            {translated(run.title)}
          </Title>
          <Button leftSection={<Undo2 size={14} />} disabled={!hasHeader} onClick={() => undoRun(run.id)}>
            {t('undo')}
          </Button>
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

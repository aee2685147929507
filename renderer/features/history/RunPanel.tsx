import { Button, Group, Stack, Title } from '@mantine/core';
import { Undo2 } from 'lucide-react';
import type { RunSummary } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { CopyIcon } from '../../ui/CopyIcon.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { usePagedRows } from '../../ui/paged-rows.ts';
import { EmptyState, Note } from '../../ui/states.tsx';
import { translatedTitle } from '../../ui/translated.ts';
import { ChangeList } from '../plans/ChangeList.tsx';
import { undoRun } from '../plans/open-plan.ts';
import { Targets } from '../plans/Targets.tsx';
import { t } from './text.ts';

const linkTo = (run: string) => <Button onClick={() => navigate('history', { run })}>{t('showIt')}</Button>;

export function RunPanel({ run }: { run: RunSummary }) {
  const changes = usePagedRows((page, signal) => api.history.changes({ run: run.id, page }, { signal }), [run.id]);
  return (
    <>
      <Stack gap={6} px="md" py={10} bg="var(--kr-panel)" style={{ borderBottom: '1px solid var(--kr-border)' }}>
        <Group justify="space-between" wrap="nowrap">
          <Title order={2} className="clip">
            {translatedTitle(run.title)}
          </Title>
          <Button leftSection={<Undo2 size={14} />} onClick={() => undoRun(run.id)}>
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
        {run.uncertain > 0 && <Note tone="warn">{t('uncertain', { count: run.uncertain })}</Note>}
        {run.undoneBy && <Note action={linkTo(run.undoneBy)}>{t('undoneNote')}</Note>}
        {run.undoes && <Note action={linkTo(run.undoes)}>{t('undoesNote')}</Note>}
      </Stack>
      <ChangeList changes={changes} targets={run.targets} empty={<EmptyState title={t('noChanges')} />} />
    </>
  );
}

import { Box, Button, Group, Stack, Text, Title } from '@mantine/core';
import { Stethoscope } from 'lucide-react';
import { create } from 'zustand';
import type { CheckGroup } from '../../../shared/api/doctor.ts';
import type { Check } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { useCall } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { ErrorState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { CheckList } from './CheckList.tsx';
import { t } from './text.ts';

const count = (checks: Check[], status: Check['status']) => checks.filter((check) => check.status === status).length;

const filterChecks = (groups: CheckGroup[], isKept: (check: Check) => boolean): CheckGroup[] =>
  groups.map((group) => ({ ...group, checks: group.checks.filter(isKept) })).filter(({ checks }) => checks.length > 0);

interface GroupsProps {
  groups: CheckGroup[];
  onFixed(): void;
  onEdit?(mapping: string): void;
}

function Groups({ groups, onFixed, onEdit }: GroupsProps) {
  return groups.map(({ mapping, checks }) => (
    <section key={`${mapping === undefined} ${mapping}`} aria-label={mapping ?? t('connections')}>
      <Group justify="space-between" mb={4}>
        <Title order={3} fz={13}>
          {mapping ?? t('connections')}
        </Title>
        {mapping !== undefined && onEdit && <Button onClick={() => onEdit(mapping)}>{t('edit')}</Button>}
      </Group>
      <CheckList checks={checks} onFixed={onFixed} />
    </section>
  ));
}

/** What needs attention, failures first. The checks that passed are folded away below. */
function Report({ onLeave }: { onLeave(): void }) {
  const { data, error, loading, reload } = useCall((signal) => api.doctor.examine(undefined, { signal }), []);
  if (error) return <ErrorState title={t('notRun')} error={error} onRetry={reload} />;
  if (!data) return <LoadingState label={t('checking')} />;

  const all = data.flatMap(({ checks }) => checks);
  const counts = { failed: count(all, 'failed'), warning: count(all, 'warning'), passed: count(all, 'passed') };
  const hasFailed = ({ checks }: CheckGroup) => Number(count(checks, 'failed') > 0);
  const troubled = filterChecks(data, ({ status }) => status !== 'passed').sort((a, b) => hasFailed(b) - hasFailed(a));
  const edit = (name: string) => {
    onLeave();
    editMapping({ name });
  };
  return (
    <Stack gap="md">
      <Group justify="space-between">
        <Text role="status">{troubled.length === 0 ? t('allPassed') : t('summary', counts)}</Text>
        <Button loading={loading} onClick={reload}>
          {t('again')}
        </Button>
      </Group>
      <Groups groups={troubled} onFixed={reload} onEdit={edit} />
      {counts.passed > 0 && (
        <details>
          <summary>{t('passedChecks', { count: counts.passed })}</summary>
          <Stack gap="md" mt="sm">
            <Groups groups={filterChecks(data, ({ status }) => status === 'passed')} onFixed={reload} />
          </Stack>
        </details>
      )}
    </Stack>
  );
}

const useOpened = create(() => false);
const open = () => useOpened.setState(true);
const close = () => useOpened.setState(false);

function AtFootOfSideBar() {
  return (
    <Box mt="auto" pt="sm" display="grid" style={{ order: 1 }}>
      <SideBarItem quiet icon={Stethoscope} label={t('title')} onClick={open} />
    </Box>
  );
}

function ReportDialog() {
  return (
    <Dialog opened={useOpened()} onClose={close} title={t('title')} size={760}>
      <Report onLeave={close} />
    </Dialog>
  );
}

export const feature: Feature = {
  commands: () => [{ id: 'doctor', label: t('command'), keywords: 'doctor rights', icon: Stethoscope, run: open }],
  slots: { underMappings: AtFootOfSideBar, inWorkspace: ReportDialog },
};

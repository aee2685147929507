import { Button, Group, Stack, Text, Title } from '@mantine/core';
import type { CheckGroup } from '../../../shared/api/doctor.ts';
import type { Check } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { ErrorState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { CheckList } from './CheckList.tsx';
import { t } from './text.ts';

const RANK = { failed: 0, warning: 1, passed: 2 };

const count = (checks: Check[], status: Check['status']) => checks.filter((check) => check.status === status).length;

/** The connections, then the mappings with failures, then those with warnings. */
const rankOf = ({ mapping, checks }: CheckGroup) =>
  mapping === undefined ? -1 : Math.min(...checks.map(({ status }) => RANK[status]));

export function Report({ onLeave }: { onLeave(): void }) {
  const { data, error, loading, reload } = useCall((signal) => api.doctor.examine(undefined, { signal }), []);
  if (error) return <ErrorState title={t('notRun')} error={error} onRetry={reload} />;
  if (!data) return <LoadingState label={t('checking')} />;

  const all = data.flatMap(({ checks }) => checks);
  const counts = { failed: count(all, 'failed'), warning: count(all, 'warning'), passed: count(all, 'passed') };
  const edit = (name: string) => {
    onLeave();
    editMapping({ name });
  };
  return (
    <Stack gap="md">
      <Group justify="space-between">
        <Text role="status">{counts.passed === all.length ? t('allPassed') : t('summary', counts)}</Text>
        <Button loading={loading} onClick={reload}>
          {t('again')}
        </Button>
      </Group>
      {data
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map(({ mapping, checks }) => (
          <section key={`${mapping === undefined} ${mapping}`} aria-label={mapping ?? t('connections')}>
            <Group justify="space-between" mb={4}>
              <Title order={3} fz={13}>
                {mapping ?? t('connections')}
              </Title>
              {mapping !== undefined && count(checks, 'passed') < checks.length && (
                <Button onClick={() => edit(mapping)}>{t('edit')}</Button>
              )}
            </Group>
            <CheckList checks={checks.toSorted((a, b) => RANK[a.status] - RANK[b.status])} onFixed={reload} />
          </section>
        ))}
    </Stack>
  );
}

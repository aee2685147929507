import { Button, Group, Stack, Text, Title } from '@mantine/core';
import type { CheckGroup } from '../../../shared/api/doctor.ts';
import type { Check } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { ErrorState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { CheckList } from './CheckList.tsx';
import { t } from './text.ts';

const count = (checks: Check[], status: Check['status']) => checks.filter((check) => check.status === status).length;

/** The connections, then the mappings with failures, then those with warnings. */
const urgency = ({ mapping, checks }: CheckGroup) =>
  mapping === undefined ? 3 : count(checks, 'failed') > 0 ? 2 : count(checks, 'warning') > 0 ? 1 : 0;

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
        .toSorted((a, b) => urgency(b) - urgency(a))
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
            <CheckList checks={checks} onFixed={reload} />
          </section>
        ))}
    </Stack>
  );
}

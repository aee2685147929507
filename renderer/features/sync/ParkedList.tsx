import { Button, Group, Stack, Text } from '@mantine/core';
import { Check } from 'lucide-react';
import { useState } from 'react';
import { PARKED_SORTS } from '../../../shared/api/sync.ts';
import type { EngineStatus, Parked } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatAgo, formatDateTime } from '../../ui/format.ts';
import { usePagedRows } from '../../ui/paged-rows.ts';
import { useSorting } from '../../ui/row-order.ts';
import { EmptyState, Hint } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName, Value } from '../../ui/Value.tsx';
import { canRetry, ParkedChoices, useQuestions } from './choices.tsx';
import { useTicks } from './store.ts';
import { t } from './text.ts';

const columns: Column<Parked>[] = [
  {
    id: 'label',
    header: t('parked.what'),
    width: '1.4fr',
    cell: ({ label }) => <RecordName name={translated(label)} />,
  },
  {
    id: 'reason',
    header: t('parked.reason'),
    width: '2fr',
    cell: ({ reason }) => <span title={translated(reason)}>{translated(reason)}</span>,
  },
  {
    id: 'at',
    header: t('parked.since'),
    width: 84,
    align: 'right',
    cell: ({ at }) => (
      <Text span c="dimmed" title={formatDateTime(at)}>
        {formatAgo(at)}
      </Text>
    ),
  },
];

export function ParkedList({ engine }: { engine: EngineStatus }) {
  const { mapping } = engine;
  const sorting = useSorting(PARKED_SORTS);
  const { sort, held } = sorting;
  const latest = `${engine.parked} ${useTicks(3000)}`;
  // A newcomer would push sorted rows from under the pointer.
  const [revision, setRevision] = useState(latest);
  if (revision !== latest && !(sort && held)) setRevision(latest);
  const rows = usePagedRows(
    (page, signal) => api.sync.parked({ mapping, page, sort }, { signal }),
    [mapping, sort],
    revision,
  );
  const [chosenId, setChosenId] = useState<string>();
  const retrying = useAction((_, ids?: string[]) => api.sync.retry({ mapping, ids }));
  const shown =
    Array.from({ length: rows.total }, (_, index) => rows.at(index)).find((row) => row && row.id === chosenId) ??
    rows.at(0);
  const questions = useQuestions(engine, revision);
  const empty = <EmptyState icon={Check} {...t.withAdvice('parked.empty')} />;
  return (
    <>
      <DataTable
        name="parked"
        label={t('parked.label')}
        columns={columns}
        rows={rows}
        sorting={sorting}
        rowId={({ id }) => id}
        activeId={shown?.id ?? null}
        onActivate={({ id }) => setChosenId(id)}
        empty={empty}
      />
      {shown && (
        <Stack className="foot wrap" gap={2}>
          <Value value={translated(shown.label)} wrap />
          <Text>{translated(shown.reason)}</Text>
          {shown.excerpt && <Value value={shown.excerpt} wrap limit={400} />}
          <ParkedChoices engine={engine} record={shown} all={questions} />
          <Group gap="xs" mt={4}>
            <Hint flex={1} miw="45%">
              {shown.ref && !shown.asks && t(canRetry(engine) ? 'parked.advice' : 'parked.stoppedAdvice')}
            </Hint>
            <Group gap="xs">
              {shown.ref && (
                <Button onClick={() => navigate('compare', { mapping, ref: shown.ref })}>{t('parked.compare')}</Button>
              )}
              <Button disabled={!canRetry(engine)} onClick={() => retrying.run([shown.id])}>
                {t(shown.ref ? 'parked.retry' : 'parked.dismiss')}
              </Button>
              <Button disabled={!canRetry(engine)} onClick={() => retrying.run()}>
                {t('parked.retryAll')}
              </Button>
            </Group>
          </Group>
        </Stack>
      )}
    </>
  );
}

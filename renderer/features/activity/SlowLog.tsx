import { Button, Text } from '@mantine/core';
import { Timer } from 'lucide-react';
import { useState } from 'react';
import type { SlowCommand } from '../../../shared/activity.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { figureColumn } from '../../ui/columns.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatDateTime, formatDuration } from '../../ui/format.ts';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/states.tsx';
import type { Width } from '../../ui/TableHeader.tsx';
import { Value } from '../../ui/Value.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import classes from './activity.module.css';
import { Details } from './tail.tsx';
import { t } from './text.ts';

const textColumn = (id: 'command' | 'client' | 'node', header: string, width?: Width): Column<SlowCommand> => ({
  id,
  header,
  width,
  sortBy: (row) => row[id],
  cell: (row) => <Value value={row[id]} />,
});

const columns: Column<SlowCommand>[] = [
  { id: 'time', sortBy: ({ at }) => at, header: t('time'), width: 176, cell: ({ at }) => formatDateTime(at) },
  figureColumn('took', t('slow.took'), 88, ({ ms }) => ms, formatDuration),
  textColumn('command', t('command'), '3fr'),
  textColumn('client', t('client'), 190),
];
const onCluster = [...columns, textColumn('node', t('slow.node'))];

export function SlowLog() {
  const { data, error, reload } = useCall((signal) => api.activity.slowLog(undefined, { signal }), []);
  const { isCluster } = useOpenWorkspace().redis;
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState<SlowCommand>();
  if (error) return <ErrorState title={t('slow.failed')} error={error} onRetry={reload} />;
  if (!data) return <LoadingState />;
  const { commands, thresholdMs } = data;
  return (
    <>
      <div className={classes.toolbar}>
        <SearchInput label={t('slow.filter')} value={search} onChange={setSearch} w={260} />
        <Text c="dimmed" flex={1} className="clip">
          {thresholdMs !== undefined &&
            (thresholdMs < 0 ? t('slow.off') : t('slow.threshold', { time: formatDuration(thresholdMs) }))}
        </Text>
        <Button onClick={reload}>{t('slow.refresh')}</Button>
      </div>
      <DataTable
        name="slow-log"
        label={t('slow.list')}
        columns={isCluster ? onCluster : columns}
        rows={commands.filter(({ command, client }) =>
          `${command} ${client}`.toLowerCase().includes(search.toLowerCase()),
        )}
        rowId={({ id }) => id}
        activeId={chosen?.id ?? null}
        onActivate={(row) => setChosen(row)}
        empty={
          <EmptyState icon={Timer} title={t(commands.length > 0 ? 'live.noMatch' : 'slow.empty')}>
            {t('slow.emptyAdvice')}
          </EmptyState>
        }
      />
      {chosen && (
        <Details onClose={() => setChosen(undefined)}>
          <Value wrap value={chosen.command} />
        </Details>
      )}
    </>
  );
}

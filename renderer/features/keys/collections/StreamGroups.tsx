import { Button, SegmentedControl, Text } from '@mantine/core';
import { Check, Plus, Users } from 'lucide-react';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { PendingEntry, StreamGroup } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { confirm } from '../../../ui/confirm.tsx';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration, formatNumber } from '../../../ui/format.ts';
import { useSortedRows } from '../../../ui/row-order.ts';
import { EmptyState } from '../../../ui/states.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { CellText, type ViewerProps } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { AddDialog, askToRemove, removing } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { usePages } from './use-pages.ts';

const figure = <Row,>(
  id: 'consumers' | 'pending' | 'lag' | 'deliveries',
  of: (row: Row) => number | undefined,
): Column<Row> => ({
  id,
  header: t(`groups.${id}`),
  width: 92,
  align: 'right',
  sortBy: of,
  cell(row) {
    const count = of(row);
    return count !== undefined && formatNumber(count);
  },
});

const GROUP_COLUMNS: Column<StreamGroup>[] = [
  {
    id: 'group',
    sortBy: ({ name }) => name.text,
    header: t('groups.group'),
    cell: ({ name }) => <CellText cell={name} />,
  },
  {
    id: 'last',
    width: 136,
    header: t('groups.lastDelivered'),
    cell: ({ lastDelivered }) => <span className="mono">{lastDelivered}</span>,
  },
  figure('consumers', ({ consumers }) => consumers.length),
  figure('pending', ({ pending }) => pending),
  figure('lag', ({ lag }) => lag),
];

const PENDING_COLUMNS: Column<PendingEntry>[] = [
  { id: 'id', header: t('groups.pendingEntry'), cell: ({ id }) => <span className="mono">{id}</span> },
  { id: 'consumer', header: t('groups.consumer'), cell: ({ consumer }) => <CellText cell={consumer} /> },
  { id: 'idle', header: t('groups.idle'), width: 80, align: 'right', cell: ({ idleMs }) => formatDuration(idleMs) },
  figure('deliveries', ({ deliveries }) => deliveries),
];

function AddGroup({ name: key }: { name: Bytes }) {
  const [from, setFrom] = useState<'start' | 'end'>('end');
  return (
    <AddDialog
      title={t('groups.add')}
      name={t('groups.group')}
      editOf={(group) => ({ kind: 'createGroup', key, group, from })}
    >
      <SegmentedControl
        aria-label={t('groups.from')}
        data={(['end', 'start'] as const).map((value) => ({ value, label: t(`groups.${value}`) }))}
        value={from}
        onChange={setFrom}
      />
    </AddDialog>
  );
}

function Pending({ name: key, group }: { name: Bytes; group: StreamGroup }) {
  const pages = usePages(
    (cursor, signal) => api.keys.pending({ key, group: group.id, cursor }, { signal }),
    [group.id],
    group,
  );
  async function acknowledge({ id }: PendingEntry) {
    const question = {
      title: t('groups.acknowledgeTitle', { id }),
      body: t('groups.acknowledgeBody'),
      act: t('groups.acknowledge'),
    };
    if (await confirm(question)) await makeEdit({ kind: 'acknowledge', key, group: group.id, id });
  }
  const consumers = group.consumers.map(({ name, pending, idleMs }) =>
    t('groups.consumerLine', { name: name.text, pending, idle: formatDuration(idleMs) }),
  );
  return (
    <div className={classes.below}>
      {consumers.length > 0 && (
        <Text fz="xs" c="dimmed" px="md" pt="xs" lineClamp={3}>
          {t('groups.consumers')}: {consumers.join(', ')}
        </Text>
      )}
      <EntryTable
        name="pending"
        label={t('groups.pendingLabel')}
        pages={pages}
        columns={PENDING_COLUMNS}
        actions={[{ label: t('groups.acknowledge'), icon: Check, key: 'Enter', run: acknowledge }]}
        empty={<EmptyState title={t('groups.nothingPending')} />}
      />
    </div>
  );
}

export function StreamGroups({ name: key, info }: ViewerProps) {
  const { data, error, reload } = useCall((signal) => api.keys.groups({ key }, { signal }), [], info);
  const [picked, setPicked] = useState<Bytes>();
  const { rows, sorting } = useSortedRows(data ?? [], GROUP_COLUMNS, ({ id }) => id);
  const group = data?.find(({ id }) => id === picked) ?? data?.[0];
  return (
    <>
      <div className={classes.toolbar}>
        <Button
          ml="auto"
          leftSection={<Plus size={14} />}
          disabled={useReadOnly()}
          onClick={() => openDialog(<AddGroup name={key} />)}
        >
          {t('groups.add')}
        </Button>
      </div>
      <EntryTable
        name="groups"
        label={t('groups.groups')}
        sorting={sorting}
        pages={{ rows, loading: !data, error, reload }}
        columns={GROUP_COLUMNS}
        actions={[
          removing(({ id, name }: StreamGroup) =>
            askToRemove(name, undefined, { kind: 'removeGroup', key, group: id }),
          ),
        ]}
        activeId={group?.id}
        onActivate={({ id }) => setPicked(id)}
        empty={<EmptyState icon={Users} title={t('groups.none')} />}
      />
      {group && <Pending name={key} group={group} />}
    </>
  );
}

import { Box, SegmentedControl } from '@mantine/core';
import { Check, Plus, Users } from 'lucide-react';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { PendingEntry, StreamGroup } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { IconTextButton } from '../../../ui/buttons.tsx';
import { useCall } from '../../../ui/calls.ts';
import { figureColumn } from '../../../ui/columns.ts';
import { confirm } from '../../../ui/confirm.tsx';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { useSortedRows } from '../../../ui/row-order.ts';
import { EmptyState, Hint } from '../../../ui/states.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { CellText, Toolbar, type ViewerProps } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { AddDialog, askToRemove, removing } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { usePages } from './use-pages.ts';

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
  figureColumn('consumers', t('groups.consumers'), 92, ({ consumers }) => consumers.length),
  figureColumn('pending', t('groups.pending'), 92, ({ pending }) => pending),
  figureColumn('lag', t('groups.lag'), 92, ({ lag }) => lag),
];

const PENDING_COLUMNS: Column<PendingEntry>[] = [
  { id: 'id', header: t('groups.pendingEntry'), cell: ({ id }) => <span className="mono">{id}</span> },
  { id: 'consumer', header: t('groups.consumer'), cell: ({ consumer }) => <CellText cell={consumer} /> },
  figureColumn('idle', t('groups.idle'), 80, ({ idleMs }) => idleMs, formatDuration),
  figureColumn('deliveries', t('groups.deliveries'), 92, ({ deliveries }) => deliveries),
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
        data={t.options('groups', ['end', 'start'])}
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
    <Box className={classes.below} flex={2}>
      {consumers.length > 0 && (
        <Hint px="md" pt="xs" lineClamp={3}>
          {t('groups.consumers')}: {consumers.join(', ')}
        </Hint>
      )}
      <EntryTable
        name="pending"
        label={t('groups.pendingLabel')}
        pages={pages}
        columns={PENDING_COLUMNS}
        actions={[{ label: t('groups.acknowledge'), icon: Check, key: 'Enter', run: acknowledge }]}
        empty={<EmptyState title={t('groups.nothingPending')} />}
      />
    </Box>
  );
}

export function StreamGroups({ name: key, info }: ViewerProps) {
  const { data, error, reload } = useCall((signal) => api.keys.groups({ key }, { signal }), [], info);
  const [picked, setPicked] = useState<Bytes>();
  const { rows, sorting } = useSortedRows(data ?? [], GROUP_COLUMNS, ({ id }) => id);
  const group = data?.find(({ id }) => id === picked) ?? data?.[0];
  return (
    <>
      <Toolbar>
        <IconTextButton
          icon={Plus}
          label={t('groups.add')}
          ml="auto"
          disabled={useReadOnly()}
          onClick={() => openDialog(<AddGroup name={key} />)}
        />
      </Toolbar>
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

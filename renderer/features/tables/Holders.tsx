import { Anchor, Text } from '@mantine/core';
import { CircleDashed, Lock } from 'lucide-react';
import type { Ref } from 'react';
import type { Holder, Holders, Search } from '../../../shared/api/tables.ts';
import { refId } from '../../../shared/findings.ts';
import { navigate } from '../../app/navigation.ts';
import type { Call } from '../../ui/calls.ts';
import { type Column, DataTable, type DataTableHandle } from '../../ui/DataTable.tsx';
import { formatTtl } from '../../ui/format.ts';
import { Mark, StatusMark } from '../../ui/marks.tsx';
import { EmptyState, ErrorNote, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName } from '../../ui/Value.tsx';
import { notComparedText } from '../compare/not-compared.ts';
import { refOf } from '../compare/repairs.ts';
import classes from './tables.module.css';
import { t } from './text.ts';

/** Why a search may have missed some keys. */
export function Gaps({ search: { gaps } }: { search: Search }) {
  if (gaps.length === 0) return null;
  return (
    <Note m="xs" tone="warn">
      {gaps.map((gap) => translated(gap)).join(' ')}
    </Note>
  );
}

const open = (holder: Holder) =>
  holder.status === 'onlySql'
    ? navigate('compare', { mapping: holder.mapping, ref: refOf(holder) })
    : navigate('keys', refOf(holder));

/** How a key holds the row, unless it is simply the row's record. */
function placeOf({ role, path, differsElsewhere }: Holder): string {
  const place = role === 'embedded' && path ? t('keys.at', { path }) : role !== 'record' && t(`keys.roles.${role}`);
  return [place, differsElsewhere && t('keys.differsElsewhere')]
    .flatMap((words) => (words ? ` · ${words}` : []))
    .join('');
}

const columns: Column<Holder>[] = [
  {
    id: 'status',
    header: t('keys.status'),
    width: 122,
    sortBy: ({ status }) => status,
    cell: ({ status }) => <StatusMark status={status} />,
  },
  {
    id: 'key',
    header: t('keys.key'),
    width: '1.2fr',
    sortBy: ({ label }) => label,
    cell: (holder) => (
      <Anchor component="button" maw="100%" tabIndex={-1} onClick={() => open(holder)}>
        <RecordName name={holder.label} member={holder.memberLabel} />
      </Anchor>
    ),
  },
  {
    id: 'place',
    header: t('keys.place'),
    width: '1.4fr',
    sortBy: ({ mapping }) => mapping,
    cell: (holder) => (
      <span title={[holder.mapping + placeOf(holder), translated(holder.kept)].filter(Boolean).join(' · ')}>
        {holder.kept && <Mark icon={Lock} tone="dim" />}
        {holder.mapping}
        <Text span c="dimmed">
          {placeOf(holder)}
        </Text>
      </span>
    ),
  },
  {
    id: 'ttl',
    header: t('keys.ttl'),
    width: 72,
    align: 'right',
    sortBy: ({ ttlMs }) => ttlMs ?? Number.POSITIVE_INFINITY,
    cell: ({ ttlMs }) => formatTtl(ttlMs),
  },
];

function NoHolders({ holders }: { holders?: Holders }) {
  if (!holders?.isDone) return <LoadingState label={t('keys.searching')} />;
  if (holders.mappings.length === 0) return <EmptyState title={t('unmapped')} />;
  return <EmptyState icon={CircleDashed} title={t(holders.gaps.length > 0 ? 'keys.noneFound' : 'keys.none')} />;
}

/** What the list does not show by itself. */
function remarksOn({ listed, total, evictable, notCompared }: Holders): string {
  const reason = translated(listed.find(({ kept }) => kept)?.kept);
  return [
    listed.length < total && t('keys.firstOnly', { count: listed.length }),
    reason && t('keys.kept', { count: total - evictable, reason }),
    notComparedText(notCompared, 3),
  ]
    .filter(Boolean)
    .join(' ');
}

interface Props extends Call<Holders> {
  grid: Ref<DataTableHandle>;
}

export function HolderList({ data: holders, error, reload, grid }: Props) {
  const remarks = holders && remarksOn(holders);
  return (
    <div className={classes.holders}>
      <DataTable
        ref={grid}
        name="holders"
        label={t('keys.label')}
        columns={columns}
        rows={holders?.listed ?? []}
        rowId={(holder) => `${holder.mapping} ${refId(holder)}`}
        onOpen={open}
        empty={!error && <NoHolders holders={holders} />}
      />
      <ErrorNote m="xs" error={error} onRetry={reload} />
      {holders && <Gaps search={holders} />}
      {remarks && <div className={classes.footer}>{remarks}</div>}
    </div>
  );
}

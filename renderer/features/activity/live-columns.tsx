import { Button, Group, Text } from '@mantine/core';
import type { ActivityEvent } from '../../../shared/activity.ts';
import type { RowChange } from '../../../shared/row-change.ts';
import { navigate } from '../../app/navigation.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { SideName } from '../../ui/marks.tsx';
import { Value } from '../../ui/Value.tsx';
import classes from './activity.module.css';
import { OwnMark } from './OwnMark.tsx';
import { t } from './text.ts';

function cellsOf({ kind, before, after }: RowChange) {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].map((column) => ({
    column,
    before: old.get(column),
    after: now.get(column),
    changed: kind === 'update' && now.has(column) && old.get(column) !== now.get(column),
  }));
}

/** The first column, which is the id as a rule, and what changed. */
function RowSummary({ change }: { change: RowChange }) {
  const cells = cellsOf(change).filter(({ changed }, index) => index === 0 || changed || change.kind !== 'update');
  return (
    <span className="mono">
      <SideName side="sql">{change.table}</SideName>
      {cells.slice(0, 6).map(({ column, before, after, changed }) => (
        <span key={column}>
          <Text span inherit c="dimmed" ml="sm">
            {column}{' '}
          </Text>
          {changed && before !== undefined && (
            <>
              <Value value={before} limit={40} /> →{' '}
            </>
          )}
          <span className={changed ? undefined : `${classes.unchanged} clip`}>
            <Value value={after === undefined ? before : after} limit={40} />
          </span>
        </span>
      ))}
    </span>
  );
}

export const liveColumns: Column<ActivityEvent>[] = [
  {
    id: 'store',
    header: t('live.columns.store'),
    width: 68,
    cell: ({ source }) => <SideName side={source === 'row' ? 'sql' : 'redis'} />,
  },
  {
    id: 'event',
    header: t('live.columns.event'),
    width: 128,
    cell: (event) => (
      <span className="mono">
        {event.source === 'key' ? event.event : event.source === 'row' ? event.kind.toUpperCase() : event.client}
      </span>
    ),
  },
  {
    id: 'subject',
    header: t('live.columns.subject'),
    cell: (event) =>
      event.source === 'row' ? (
        <RowSummary change={event} />
      ) : (
        <span>
          {event.own && <OwnMark />}
          <Value value={event.source === 'key' ? event.label : event.text} />
        </span>
      ),
  },
];

export function EventDetails({ event }: { event: ActivityEvent }) {
  if (event.source === 'command') return <Value wrap value={event.text} />;
  if (event.source === 'key') {
    return (
      <Group gap="sm">
        <Value wrap value={event.label} />
        <Button onClick={() => navigate('keys', { key: event.key })}>{t('live.openKey')}</Button>
      </Group>
    );
  }
  return (
    <table className={classes.grid} style={{ width: 'calc(100% - 32px)' }} aria-label={event.table}>
      <thead>
        <tr>
          <th style={{ width: '20%' }}>{t('live.column')}</th>
          {event.before && <th>{t('live.before')}</th>}
          {event.after && <th>{t('live.after')}</th>}
        </tr>
      </thead>
      <tbody>
        {cellsOf(event).map(({ column, before, after, changed }) => (
          <tr key={column} data-marked={changed || undefined}>
            <td className="mono">{column}</td>
            {event.before && (
              <td>
                <Value wrap value={before} against={after} />
              </td>
            )}
            {event.after && (
              <td>
                <Value wrap value={after} against={before} />
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

import { Button, Checkbox, Group, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Activity } from 'lucide-react';
import { useState } from 'react';
import {
  ACTIVITY_SOURCES,
  type ActivityEvent,
  type ActivityFrame,
  type ActivitySource,
} from '../../../shared/activity.ts';
import type { RowChange } from '../../../shared/row-change.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { formatCompact } from '../../ui/format.ts';
import { SideName } from '../../ui/marks.tsx';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { EmptyState, Note } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { translated } from '../../ui/translated.ts';
import { Value } from '../../ui/Value.tsx';
import { useHasSql } from '../mappings/store.ts';
import classes from './activity.module.css';
import { FlagsOffer } from './FlagsOffer.tsx';
import { OwnMark } from './marks.tsx';
import { PauseButton, TailTable, useTail } from './tail.tsx';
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

const liveColumns: Column<ActivityEvent>[] = [
  {
    id: 'store',
    header: t('live.columns.store'),
    width: 88,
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

function EventDetails({ event }: { event: ActivityEvent }) {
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

const perSecond = (value: number) => t('live.perSecond', { value: formatCompact(value) });

export function Live() {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const [sources, setSources] = useState<ActivitySource[]>([...ACTIVITY_SOURCES]);
  const tail = useTail<ActivityEvent, ActivityFrame>(
    (signal) => api.activity.events({ search, sources }, { signal }),
    [search, sources],
  );
  const hasSql = useHasSql();
  const stores = hasSql ? (['key', 'row'] as const) : (['key'] as const);

  // The chart and the notes stay while a new filter takes effect.
  const [frame, setFrame] = useState(tail.frame);
  if (tail.frame && tail.frame !== frame) setFrame(tail.frame);
  const { rates = [], gaps = [], silent = {} } = frame ?? {};

  const filtered = search !== '' || sources.length < ACTIVITY_SOURCES.length;
  return (
    <>
      <div className={classes.toolbar}>
        <SearchInput label={t('live.filter')} value={typed} onChange={setTyped} flex="0 1 300px" mr={4} />
        {[...stores, 'command' as const].map((source) => (
          <Checkbox
            key={source}
            flex="none"
            mr={6}
            label={t(`live.sources.${source}`)}
            title={source === 'command' ? t('live.commandsWhen') : undefined}
            checked={sources.includes(source)}
            onChange={({ currentTarget }) =>
              setSources(currentTarget.checked ? [...sources, source] : sources.filter((other) => other !== source))
            }
          />
        ))}
        <PauseButton tail={tail} />
      </div>
      <Stack className="ruled" flex="none" gap="xs" px="md" py="xs">
        <FlagsOffer heard={rates.some(({ key }) => key)} gaps={gaps.filter(({ to }) => to).length} />
        {stores.map(
          (source) =>
            silent[source] && (
              <Note key={source} title={t(`live.silent.${source}`)}>
                {translated(silent[source])}
              </Note>
            ),
        )}
        <TimeChart
          label={t('live.rate')}
          height={84}
          format={perSecond}
          times={rates.map(({ at }) => at)}
          series={stores.map((source) => ({
            label: t(`live.sources.${source}`),
            tone: source === 'key' ? 'redis' : 'sql',
            values: rates.map((rate) => rate[source]),
          }))}
        />
      </Stack>
      <TailTable
        name="events"
        label={t('live.events')}
        tail={tail}
        columns={liveColumns}
        details={(event) => <EventDetails event={event} />}
        empty={
          <EmptyState icon={Activity} title={t(filtered ? 'live.noMatch' : 'live.empty')}>
            {t('live.emptyAdvice')}
          </EmptyState>
        }
      />
    </>
  );
}

import { Checkbox } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Activity } from 'lucide-react';
import { useState } from 'react';
import {
  ACTIVITY_SOURCES,
  type ActivityEvent,
  type ActivityFrame,
  type ActivitySource,
} from '../../../shared/activity.ts';
import { api } from '../../api/client.ts';
import { formatCompact } from '../../ui/format.ts';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { EmptyState, Note } from '../../ui/states.tsx';
import { TimeChart } from '../../ui/TimeChart.tsx';
import { translated } from '../../ui/translated.ts';
import { useHasSql } from '../mappings/store.ts';
import classes from './activity.module.css';
import { FlagsOffer } from './FlagsOffer.tsx';
import { EventDetails, liveColumns } from './live-columns.tsx';
import { PauseButton, TailTable } from './TailTable.tsx';
import { useTail } from './tail.ts';
import { t } from './text.ts';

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
      <div className={classes.summary}>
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
      </div>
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

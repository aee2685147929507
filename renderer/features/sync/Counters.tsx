import { Button } from '@mantine/core';
import { ArrowDown, CalendarClock, Check, CircleAlert, Hourglass, Sigma } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { CounterGrid } from '../../../shared/engines.ts';
import type { Shown } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useCall } from '../../ui/calls.ts';
import { Mark, SideName } from '../../ui/marks.tsx';
import { EmptyState, ErrorState, Hint, LoadingState } from '../../ui/states.tsx';
import { Placeholder, Value } from '../../ui/Value.tsx';
import { useTicks } from './store.ts';
import classes from './sync.module.css';
import { t } from './text.ts';

const MARKS = {
  saved: { icon: Check, tone: 'ok' },
  pending: { icon: Hourglass, tone: 'warn' },
  notDue: { icon: CalendarClock, tone: 'dim' },
  below: { icon: ArrowDown, tone: 'danger' },
  unreadable: { icon: CircleAlert, tone: 'violet' },
} as const;

const REFRESH_MS = 3000;

const Count = ({ value }: { value?: Shown }) =>
  value === undefined ? <Placeholder>–</Placeholder> : <Value value={value} />;

function Grid({ grid: { columns, lines } }: { grid: CounterGrid }) {
  return (
    <table className={classes.grid} aria-label={t('counters.label')}>
      <thead>
        <tr>
          <th rowSpan={2}>{t('counters.record')}</th>
          <th rowSpan={2}>{t('counters.status')}</th>
          {columns.map((column) => (
            <th key={column} colSpan={2} scope="colgroup" className={classes.first}>
              <Value value={column} />
            </th>
          ))}
        </tr>
        <tr>
          {columns.map((column) => (
            <Fragment key={column}>
              <th className={classes.first}>
                <SideName side="redis" />
              </th>
              <th>
                <SideName side="sql" />
              </th>
            </Fragment>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(({ label, status, cells }) => (
          <tr key={label}>
            <th scope="row">
              <Value value={label} />
            </th>
            <th scope="row">
              <Mark {...MARKS[status]}>{t(`counters.statuses.${status}`)}</Mark>
            </th>
            {cells.map(({ redis, sql }, place) => (
              <Fragment key={columns[place]}>
                <td className={classes.first}>
                  <Count value={redis} />
                </td>
                <td>
                  <Count value={sql} />
                </td>
              </Fragment>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Counters({ mapping }: { mapping: string }) {
  // Each reading scans Redis, so none is cut short by the next.
  const [isReading, setReading] = useState(false);
  const read = (signal: AbortSignal) => {
    setReading(true);
    return api.sync.counters({ mapping }, { signal }).finally(() => setReading(false));
  };
  const { data: grid, error, reload } = useCall(read, [mapping], useTicks(REFRESH_MS, isReading));
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!grid) return <LoadingState />;
  if (grid.lines.length === 0) {
    const recipe = (
      <Button onClick={() => navigate('console', { tab: 'recipes', recipe: 'visits' })}>{t('counters.recipe')}</Button>
    );
    return <EmptyState icon={Sigma} {...t.withAdvice('counters.empty')} actions={recipe} />;
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <div className="fill scroll" tabIndex={0}>
        <Grid grid={grid} />
      </div>
      <Hint className="foot">
        {t(`counters.${grid.mode}`)} {grid.truncated && t('counters.truncated')}
      </Hint>
    </>
  );
}

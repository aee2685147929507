// biome-ignore-all lint/suspicious/noArrayIndexKey: a reply's place in its run is its identity
import { Group, Loader, Text } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import type { Exchange } from '../../../shared/api/console.ts';
import { CopyIcon } from '../../ui/CopyIcon.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Note } from '../../ui/states.tsx';
import classes from './console.module.css';
import type { Run } from './store.tsx';
import { t } from './text.ts';

const Quiet = ({ children }: { children: ReactNode }) => (
  <Text c="dimmed" fz="xs" ff="text" className="figures">
    {children}
  </Text>
);

const Reply = memo(({ exchange, timed }: { exchange: Exchange; timed: boolean }) => (
  <div className={`${classes.exchange} mono`}>
    <div className={classes.command}>
      <span className="clip" title={exchange.command}>
        {exchange.command}
      </span>
      <CopyIcon text={exchange.reply} label={t('copy')} />
      {exchange.node && <Quiet>{exchange.node}</Quiet>}
      {timed && exchange.ms !== undefined && <Quiet>{formatDuration(exchange.ms)}</Quiet>}
    </div>
    <pre style={{ color: exchange.failed ? 'var(--kr-danger)' : undefined }}>{exchange.reply}</pre>
    {exchange.cut && <Quiet>{t('cut')}</Quiet>}
  </div>
));

export function Exchanges({ exchanges, first = 0 }: { exchanges: Exchange[]; first?: number }) {
  return exchanges.map((exchange, index) => (
    <Reply key={first + index} exchange={exchange} timed={exchanges.length > 1} />
  ));
}

const RunView = memo(({ run: { exchanges, count, end } }: { run: Run }) => {
  const earlier = count - exchanges.length;
  return (
    <div className={classes.run}>
      {earlier > 0 && <Quiet>{t('earlier', { count: earlier })}</Quiet>}
      <Exchanges exchanges={exchanges} first={earlier} />
      {!end && (
        <Group gap="xs">
          <Loader size={12} color="gray" />
          <Quiet>{t('waiting')}</Quiet>
        </Group>
      )}
      {end?.type === 'failed' && <Note tone="danger">{end.message}</Note>}
      {end?.type === 'cancelled' && <Note>{t('cancelled')}</Note>}
      {end?.type === 'done' && end.unsent > 0 && <Note tone="warn">{t('unsent', { count: end.unsent })}</Note>}
      {end?.type === 'done' && <Quiet>{t('trips', { count: end.roundTrips, time: formatDuration(end.ms) })}</Quiet>}
    </div>
  );
});

export function Transcript({ runs, empty }: { runs: Run[]; empty: ReactNode }) {
  const latest = runs.at(-1)?.id;
  if (latest === undefined) return empty;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
    <div className={`${classes.transcript} scroll`} role="log" aria-label={t('transcript')} tabIndex={0}>
      <div>
        {runs.map((run) => (
          <RunView key={run.id} run={run} />
        ))}
        <div key={`after ${latest}`} ref={reveal} />
      </div>
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

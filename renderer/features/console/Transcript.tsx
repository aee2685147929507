// biome-ignore-all lint/suspicious/noArrayIndexKey: a reply's place in its run is its identity
import { Button, Group, Loader, Stack } from '@mantine/core';
import { memo, type ReactNode, useState } from 'react';
import type { Cancelled, Exchange } from '../../../shared/api/console.ts';
import { CopyIcon } from '../../ui/buttons.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Hint, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import classes from './console.module.css';
import { type Run, useConsole } from './store.tsx';
import { t } from './text.ts';

/** Replies drawn for the latest run once it has ended, and added by each "Show earlier". */
const PAGE = 1000;
/** Replies drawn for an earlier run. */
const TAIL = 100;
/** Replies drawn while more come, few enough that the page keeps up. */
const RUNNING_TAIL = 25;

const DimText = ({ children }: { children: ReactNode }) => (
  <Hint ff="text" className="figures">
    {children}
  </Hint>
);

const Reply = memo(({ exchange, timed }: { exchange: Exchange; timed: boolean }) => (
  <div className={`${classes.exchange} mono`}>
    <div className={classes.command}>
      <span className="clip" title={exchange.command}>
        {exchange.command}
      </span>
      <CopyIcon text={exchange.reply} label={t('copy')} />
      {exchange.node && <DimText>{exchange.node}</DimText>}
      {timed && exchange.ms !== undefined && <DimText>{formatDuration(exchange.ms)}</DimText>}
    </div>
    <pre style={{ color: exchange.failed ? 'var(--kr-danger)' : undefined }}>{exchange.reply}</pre>
    {exchange.cut && <DimText>{t('cut')}</DimText>}
  </div>
));

export function Exchanges({ exchanges, first = 0 }: { exchanges: Exchange[]; first?: number }) {
  return exchanges.map((exchange, index) => (
    <Reply key={first + index} exchange={exchange} timed={exchanges.length > 1} />
  ));
}

function Waiting() {
  const isCancelling = useConsole((state) => state.isCancelling);
  return (
    <Group gap="xs">
      <Loader size={12} color="gray" />
      <DimText>{t(isCancelling ? 'cancelling' : 'waiting')}</DimText>
    </Group>
  );
}

function CancelNote({ ran, notRun, unknown, waiting, script }: Cancelled) {
  const counts = [
    t('cancelled.ran', { count: ran }),
    notRun > 0 && t('cancelled.notRun', { count: notRun }),
    unknown > 0 && t('cancelled.unknown', { count: unknown }),
  ];
  const tone = script?.outcome === 'running' ? 'danger' : unknown > 0 ? 'warn' : 'dim';
  return (
    <Note tone={tone} title={counts.filter(Boolean).join(' ')}>
      {waiting && (
        <div>
          {t('cancelled.waiting')} <span className="mono">{waiting}</span>
        </div>
      )}
      {script?.outcome === 'killed' && <div>{t('cancelled.killed')}</div>}
      {script?.outcome === 'running' && <div>{t('cancelled.running', { reason: translated(script.reason) })}</div>}
      <DimText>{t('cancelled.closed')}</DimText>
    </Note>
  );
}

const RunView = memo(({ run: { exchanges, end }, isLatest }: { run: Run; isLatest: boolean }) => {
  const [wanted, setWanted] = useState<number>();
  const shown = wanted ?? (end ? (isLatest ? PAGE : TAIL) : RUNNING_TAIL);
  const first = Math.max(0, exchanges.length - shown);
  const failed = exchanges.length > 1 ? exchanges.filter((exchange) => exchange.failed).length : 0;
  return (
    <Stack className="ruled" gap={6} px="md" py={10}>
      {first > 0 && (
        <Button variant="subtle" mr="auto" onClick={() => setWanted(shown + PAGE)}>
          {t('earlier', { count: first })}
        </Button>
      )}
      <Exchanges exchanges={exchanges.slice(first)} first={first} />
      {!end && <Waiting />}
      {end && failed > 0 && <Note tone="warn">{t('failed', { count: failed })}</Note>}
      {end?.type === 'failed' && <Note tone="danger">{end.message}</Note>}
      {end?.type === 'done' && end.cancelled && <CancelNote {...end.cancelled} />}
      {end?.type === 'done' && end.unsent > 0 && <Note tone="warn">{t('unsent', { count: end.unsent })}</Note>}
      {end?.type === 'done' && <DimText>{t('trips', { count: end.roundTrips, time: formatDuration(end.ms) })}</DimText>}
    </Stack>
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
          <RunView key={run.id} run={run} isLatest={run.id === latest} />
        ))}
        <div key={`after ${latest}`} ref={reveal} />
      </div>
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

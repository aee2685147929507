import { Button, CloseButton, Text } from '@mantine/core';
import { Ellipsis, Pause, Play, Unplug } from 'lucide-react';
import { type DependencyList, type ReactNode, useEffect, useRef, useState } from 'react';
import type { ActivityGap, Frame } from '../../../shared/activity.ts';
import { ignoreSecondClick } from '../../ui/buttons.tsx';
import { useStream } from '../../ui/calls.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Mark } from '../../ui/marks.tsx';
import { ErrorState, LoadingState } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import classes from './activity.module.css';
import { Clock } from './marks.tsx';
import { t } from './text.ts';

const KEPT_LINES = 5000;

type Line<Entry> = { id: string; at: number } & (
  | { entry: Entry; omitted?: never; gap?: never }
  | { entry?: never; omitted: number; gap?: never }
  | { entry?: never; omitted?: never; gap: ActivityGap }
);

interface TailState<Entry, Latest> {
  /** Newest first. */
  lines: Line<Entry>[];
  /** Entries so far, listed or not. */
  count: number;
  frame: Latest;
}

async function* gather<Entry extends { at: number }, Latest extends Frame<Entry>>(
  frames: Promise<AsyncIterable<Latest>>,
): AsyncGenerator<TailState<Entry, Latest>> {
  let lines: Line<Entry>[] = [];
  let count = 0;
  for await (const frame of await frames) {
    const { entries, omitted } = frame;
    const added: Line<Entry>[] = entries.map((entry) => ({ id: `${entry.id}`, at: entry.at, entry })).reverse();
    if (omitted > 0) added.push({ id: `omitted ${count}`, at: entries[0]?.at ?? Date.now(), omitted });
    if (added.length > 0) lines = [...added, ...lines].slice(0, KEPT_LINES);
    count += entries.length + omitted;
    yield { lines, count, frame };
  }
}

/** Puts each gap where it ended, and one that is still open at the top. */
function withGaps<Entry>(lines: Line<Entry>[], gaps: ActivityGap[]): Line<Entry>[] {
  const all = [...lines];
  for (const gap of gaps) {
    const at = gap.to ?? Number.POSITIVE_INFINITY;
    const place = all.findIndex((line) => line.at < at);
    all.splice(place < 0 ? all.length : place, 0, { id: `gap ${gap.source} ${gap.from}`, at, gap });
  }
  return all;
}

interface Tail<Entry, Latest = unknown> {
  /** Newest first. */
  lines: Line<Entry>[];
  /** Entries that have come while the list stood still. */
  newer: number;
  frame: Latest | undefined;
  error: unknown;
  reload(): void;
  paused: boolean;
  pause(paused: boolean): void;
  point(pointed: boolean): void;
}

/** A bounded list of a stream's entries. It stands still while it is paused or pointed at, and goes on gathering. */
export function useTail<Entry extends { at: number }, Latest extends Frame<Entry>>(
  open: ((signal: AbortSignal) => Promise<AsyncIterable<Latest>>) | null,
  deps: DependencyList,
): Tail<Entry, Latest> {
  const { data, error, reload } = useStream(open && ((signal) => gather<Entry, Latest>(open(signal))), deps);
  const [paused, pause] = useState(false);
  const [pointed, point] = useState(false);
  const [shown, setShown] = useState(data);
  const held = (paused || (pointed && shown?.lines.length !== 0)) && shown !== undefined && data !== undefined;
  if (!held && shown !== data) setShown(data);
  return {
    lines: withGaps(shown?.lines ?? [], shown?.frame.gaps ?? []),
    newer: (data?.count ?? 0) - (shown?.count ?? 0),
    frame: data?.frame,
    error,
    reload,
    paused,
    pause,
    point,
  };
}

function describe({ source, from, to, reason }: ActivityGap): string {
  const values = { source: t(`feed.sources.${source}`), reason: translated(reason) };
  if (to === undefined) return t('feed.openGap', values);
  return to === from ? t('feed.unseen', values) : t('feed.gap', { ...values, length: formatDuration(to - from) });
}

function timeOrRemark({ at, gap, omitted }: Line<unknown>): ReactNode {
  if (!gap && !omitted) return <Clock at={at} />;
  const remark = gap ? describe(gap) : t('feed.omitted', { count: omitted ?? 0 });
  return (
    <div className={classes.across} data-gap={gap && true} title={remark}>
      <Mark icon={gap ? Unplug : Ellipsis} tone={gap ? 'warn' : 'dim'}>
        {remark}
      </Mark>
    </div>
  );
}

export function PauseButton({ tail: { paused, pause, newer } }: { tail: Tail<unknown> }) {
  return (
    <>
      <Text c="dimmed" ml="auto" flex="none" className="figures">
        {newer > 0 && t('feed.held', { count: newer })}
      </Text>
      <Button
        miw={96}
        leftSection={paused ? <Play size={13} /> : <Pause size={13} />}
        onClickCapture={ignoreSecondClick}
        onClick={() => pause(!paused)}
      >
        {t(paused ? 'feed.resume' : 'feed.pause')}
      </Button>
    </>
  );
}

export function Details({ onClose, children }: { onClose(): void; children: ReactNode }) {
  return (
    <div className={classes.details}>
      <CloseButton size="sm" style={{ float: 'right' }} aria-label={t('close')} onClick={onClose} />
      {children}
    </div>
  );
}

interface Props<Entry> {
  name: string;
  label: string;
  tail: Tail<Entry>;
  columns: Column<Entry>[];
  empty: ReactNode;
  details(entry: Entry): ReactNode;
}

/** A stream's entries with its gaps. Choosing a row pauses the list and shows that entry in full. */
export function TailTable<Entry>({ name, label, tail, columns, empty, details }: Props<Entry>) {
  const [chosen, setChosen] = useState<Line<Entry>>();
  const list = useRef<HTMLDivElement>(null);
  // The details take their room from the list, and may have covered the chosen row.
  useEffect(() => {
    if (chosen) list.current?.querySelector('[data-active]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  if (tail.error) return <ErrorState error={tail.error} onRetry={tail.reload} />;
  const all: Column<Line<Entry>>[] = [
    { id: 'time', header: t('time'), width: 100, cell: timeOrRemark },
    ...columns.map((column) => ({
      ...column,
      sortBy: undefined,
      cell: ({ entry }: Line<Entry>, index: number) => entry && column.cell(entry, index),
    })),
  ];
  return (
    <>
      <div ref={list} className="fill" onPointerMove={() => tail.point(true)} onPointerLeave={() => tail.point(false)}>
        <DataTable
          name={name}
          label={label}
          columns={all}
          rows={tail.lines}
          rowId={({ id }) => id}
          activeId={chosen?.id ?? null}
          empty={tail.frame ? empty : <LoadingState />}
          onActivate={(line) => {
            tail.pause(true);
            setChosen(line);
          }}
        />
      </div>
      {chosen?.entry && <Details onClose={() => setChosen(undefined)}>{details(chosen.entry)}</Details>}
    </>
  );
}

import { type DependencyList, useState } from 'react';
import type { ActivityGap, Frame } from '../../../shared/activity.ts';
import { useStream } from '../../ui/calls.ts';

const KEPT_LINES = 5000;

export type Line<Entry> = { id: string; at: number } & (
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

export interface Tail<Entry, Latest = unknown> {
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

import type { ActivityEvent } from '../../../shared/activity.ts';
import type { ActivityFilter } from '../../../shared/api/activity.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import type { RowChange, ShownRow } from '../../../shared/row-change.ts';
import { OWN_PREFIX } from '../../model/mapping/identity.ts';
import { showName } from '../../model/mapping/name-encoding.ts';
import type { KeyEvent } from '../../pipeline/changes/key-events.ts';
import type { Monitored } from './monitor-line.ts';

const KEPT_VALUE = 200;
const SHOWN_COMMAND = 300;

/** A key or a command is put into words only if it is searched or shown. */
export type LiveEntry =
  | ({ source: 'key' } & KeyEvent)
  | ({ source: 'row' } & RowChange)
  | { source: 'command'; line: Monitored; own: boolean };

/** A copy, since a slice would keep the whole value alive. */
const shorten = (row?: ShownRow): ShownRow | undefined =>
  row?.map(([column, value]) => [
    column,
    value && value.length > KEPT_VALUE ? `${Buffer.from(value.slice(0, KEPT_VALUE))}…` : value,
  ]);

export const rowEntry = (change: RowChange): LiveEntry => ({
  ...change,
  source: 'row',
  before: shorten(change.before),
  after: shorten(change.after),
});

export function eventOf(entry: LiveEntry & { id: number }): ActivityEvent & { id: number } {
  if (entry.source === 'row') return entry;
  if (entry.source === 'key') return { ...entry, label: showName(entry.key), own: entry.key.startsWith(OWN_PREFIX) };
  const { at, client, words } = entry.line;
  return { id: entry.id, source: 'command', at, client, own: entry.own, text: showCommand(words, SHOWN_COMMAND) };
}

function searchable(entry: LiveEntry): string {
  if (entry.source === 'key') return `${entry.event} ${showName(entry.key)}`;
  if (entry.source === 'command') return `${entry.line.client} ${showCommand(entry.line.words, SHOWN_COMMAND)}`;
  const cells = [...(entry.before ?? []), ...(entry.after ?? [])].map(([column, value]) => `${column}=${value}`);
  return `${entry.kind} ${entry.table} ${cells.join(' ')}`;
}

export function matcherFor({ sources, search }: ActivityFilter): (entry: LiveEntry) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (entry) => {
    if (!sources.includes(entry.source)) return false;
    const text = words.length > 0 ? searchable(entry).toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}

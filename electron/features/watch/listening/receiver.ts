import { performance } from 'node:perf_hooks';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError, wordingOf } from '../../../../shared/errors.ts';
import { msg, pack } from '../../../../shared/messages/message.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { startsOf } from '../../../pipeline/changes/changed-rows.ts';
import type { Gap, KeySubscription } from '../../../pipeline/changes/key-events.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import { listenToRows } from '../../../pipeline/changes/row-events.ts';
import type { SeenChange } from '../../../pipeline/changes/seen-change.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';
import type { RowImage } from '../../../pipeline/changes/table-events.ts';
import { pingSql } from '../../../stores/sql/open.ts';
import { requireSql } from '../../../workspace/mappings.ts';
import { LogLag } from './log-lag.ts';
import type { Batch, LoggedValue, TimedRowEvent, WatchedMapping } from './messages.ts';

const RETRY_MS = 5000;
/** What one listener holds while the main thread takes nothing. More is dropped, and reported as a gap. */
const MOST_HELD = 50_000;
const TICK_MS = 4;
const KEPT_TICKS = 2000;
const PINGS = 5;
const LONGEST_VALUE = 2048;

function valueIn(image: RowImage | undefined, column: ColumnInfo): LoggedValue | undefined {
  const cell = image?.cell(column);
  if (cell !== undefined) return { cell, exact: true };
  const spelled = image?.spelled(column.name);
  return typeof spelled === 'string' ? { cell: utf8(spelled), exact: false } : undefined;
}

const clipped = (value: LoggedValue | undefined): LoggedValue | undefined =>
  value?.cell && value.cell.length > LONGEST_VALUE
    ? { cell: value.cell.slice(0, LONGEST_VALUE) as Bytes, exact: false }
    : value;

/** What a timeline needs of a row change, as plain data: once for each place that the mapping has for the row. */
function timedRows(change: SeenChange, interest: WatchedMapping, earliest: number): TimedRowEvent[] {
  const { kind, before, after, at, table } = change;
  return change.dependencies.flatMap(({ route, columns, selectors, isOwn }): TimedRowEvent[] => {
    // Cells that are not certain come with a gap of their own.
    const [was, is] = (route && startsOf(route, kind, change)) ?? [];
    const stays = was?.every((cell, part) => cell === is?.[part]);
    const changes = (interest.columns ?? columns).flatMap((column) => {
      const [old, now] = [valueIn(before, column), valueIn(after, column)];
      return stays && old?.cell === now?.cell ? [] : { column: column.name, before: clipped(old), after: clipped(now) };
    });
    const regroups = selectors.flatMap(({ columns, tables }) =>
      !stays || columns.some(({ name }) => changes.some(({ column }) => column === name)) ? tables : [],
    );
    const row: TimedRowEvent = { kind, ids: [was, is], changes, regroups, at, earliest };
    if (isOwn) return [row];
    const id = (table.uniqueKeys[0] ?? []).map((name) => [name, (after ?? before)?.spelled(name)].join('='));
    const related = { table: table.name, row: id.join(', ') };
    return changes.length > 0 || !stays ? [{ ...row, related, steps: route?.steps }] : [];
  });
}

/**
 * Returns a reader of when, before a time in the last few seconds, this thread is known to have had nothing to read.
 * What it read at that time arrived after that, however long it was busy or left without a processor in between.
 */
function idleClock(): (before: number) => number {
  const startedAt = preciseNow();
  const idleTicks: { from: number; to: number }[] = [];
  let [from, idle] = [startedAt, 0];
  setInterval(() => {
    const [to, { idleTime }] = [preciseNow(), performance.nodeTiming];
    if (idleTime > idle && idleTicks.push({ from, to }) > KEPT_TICKS) idleTicks.shift();
    [from, idle] = [to, idleTime];
  }, TICK_MS);
  return (before) => idleTicks.findLast(({ to }) => to <= before)?.from ?? startedAt;
}

/** The quickest of a few round trips, which is more than an event spends on its way here. */
async function roundTripMs(ping: () => Promise<unknown>): Promise<number> {
  let least = Infinity;
  for (let round = 0; round < PINGS; round++) {
    const sentAt = preciseNow();
    await ping();
    least = Math.min(least, preciseNow() - sentAt);
  }
  return least;
}

interface Listener {
  batch: Batch;
  dropped: Set<Side>;
  left: AbortController;
  keys?: KeySubscription;
}

const noBatch = (): Batch => ({ keys: [], rows: [], outages: [] });

/** Listens to both stores for any number of mappings, and stamps what it hears. Its thread must do nothing else. */
export class Receiver {
  readonly #sources: Sources;
  readonly #listeners = new Map<number, Listener>();
  readonly #idleAt = idleClock();
  #lag: LogLag | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** Resolves once each side is heard, or is reported as an outage and will be tried again. */
  async listen(id: number, interest: WatchedMapping): Promise<void> {
    const listener: Listener = { batch: noBatch(), dropped: new Set(), left: new AbortController() };
    this.#listeners.set(id, listener);
    await Promise.all([
      keepTrying(listener, 'redis', () => this.#listenToKeys(listener, interest)),
      keepTrying(listener, 'sql', () => this.#listenToRows(listener, interest)),
    ]);
  }

  /** Removes what reading the log has set up on the server. */
  async close(): Promise<void> {
    if (this.#sources.workspace.sql) await this.#sources.log().close();
  }

  leave(id: number): void {
    this.#listeners.get(id)?.left.abort();
    this.#listeners.delete(id);
  }

  /** Resolves once all that happened before the call has been heard, or is covered by an outage. */
  async drain(): Promise<void> {
    const listeners = [...this.#listeners.values()];
    const [caughtUp] = await Promise.all([this.#lag?.catchUp(), ...listeners.map(({ keys }) => keys?.drain())]);
    if (caughtUp === false) for (const { dropped } of listeners) dropped.add('sql');
  }

  take(): [number, Batch][] {
    return [...this.#listeners].flatMap(([id, listener]): [number, Batch][] => {
      const { batch, dropped } = listener;
      for (const side of dropped) batch.outages.push({ side, at: preciseNow() });
      dropped.clear();
      listener.batch = noBatch();
      return batch.keys.length + batch.rows.length + batch.outages.length > 0 ? [[id, batch]] : [];
    });
  }

  async #listenToKeys(listener: Listener, { glob }: WatchedMapping) {
    const travelMs = await roundTripMs(() => this.#sources.workspace.redis.call('PING'));
    listener.keys = await this.#sources.keyEvents.listen(glob, {
      event: ({ key, event, at }) => {
        const { keys } = listener.batch;
        if (keys.length >= MOST_HELD) listener.dropped.add('redis');
        else keys.push({ key, event, at, earliest: this.#idleAt(at) - travelMs });
      },
      gap: (gap) => noteGap(listener, 'redis', gap),
    });
    return listener.keys;
  }

  async #listenToRows(listener: Listener, interest: WatchedMapping) {
    if (interest.isView) throw new KeyrowError('invalid', msg('tools.viewNotLogged'));
    const { workspace } = this.#sources;
    const travelMs = await roundTripMs(() => pingSql(requireSql(workspace)));
    workspace.settings.mappings[interest.name] = interest.settings;
    const subscription = await listenToRows(this.#sources, [interest.name], {
      change: (change) => {
        const { rows } = listener.batch;
        const earliest = Math.min(this.#idleAt(change.at), this.#lag?.earliest ?? Infinity) - travelMs;
        if (rows.length >= MOST_HELD) listener.dropped.add('sql');
        else rows.push(...timedRows(change, interest, earliest));
      },
      gap: (gap) => noteGap(listener, 'sql', gap),
    });
    this.#lag ??= new LogLag(this.#sources);
    return subscription;
  }
}

function noteGap({ batch }: Listener, side: Side, { to, from, reason }: Gap): void {
  batch.outages.push({ side, at: to ?? from, ...(to === undefined ? { reason: pack(reason) } : { over: to > from }) });
}

async function keepTrying(listener: Listener, side: Side, open: () => Promise<{ close(): void }>, again = false) {
  const { signal } = listener.left;
  if (signal.aborted) return;
  try {
    const subscription = await open();
    if (signal.aborted) return subscription.close();
    signal.addEventListener('abort', () => subscription.close());
    if (again) listener.batch.outages.push({ side, at: preciseNow(), over: true });
  } catch (error) {
    listener.batch.outages.push({ side, at: preciseNow(), reason: pack(wordingOf(error)) });
    setTimeout(() => keepTrying(listener, side, open, true), RETRY_MS);
  }
}

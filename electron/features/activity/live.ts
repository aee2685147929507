import type { ActivityEvent, ActivityFrame, Rate } from '../../../shared/activity.ts';
import type { ActivityFilter } from '../../../shared/api/activity.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { RowChange, ShownRow } from '../../../shared/row-change.ts';
import { OWN_PREFIX } from '../../model/mapping/identity.ts';
import { showName } from '../../model/mapping/name-encoding.ts';
import type { KeyEvent } from '../../pipeline/changes/key-events.ts';
import { listenToRows, type RowListener } from '../../pipeline/changes/row-events.ts';
import type { SeenChange } from '../../pipeline/changes/seen-change.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import { usableMappings } from '../../workspace/mappings.ts';
import { LiveSource } from './live-source.ts';
import type { Monitored } from './monitor.ts';
import type { Step } from './steps.ts';
import { Tail } from './tail.ts';

const KEPT_VALUE = 200;
const SHOWN_COMMAND = 300;

/** A key or a command is put into words only if it is searched or shown. */
type LiveEntry =
  | ({ source: 'key' } & KeyEvent)
  | ({ source: 'row' } & RowChange)
  | { source: 'command'; line: Monitored; own: boolean };

/** A copy, since a slice would keep the whole value alive. */
const shorten = (row?: ShownRow): ShownRow | undefined =>
  row?.map(([column, value]) => [
    column,
    value && value.length > KEPT_VALUE ? `${Buffer.from(value.slice(0, KEPT_VALUE))}…` : value,
  ]);

const rowEntry = (change: RowChange): LiveEntry => ({
  ...change,
  source: 'row',
  before: shorten(change.before),
  after: shorten(change.after),
});

function eventOf(entry: LiveEntry & { id: number }): ActivityEvent & { id: number } {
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

function matcherFor({ sources, search }: ActivityFilter): (entry: LiveEntry) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (entry) => {
    if (!sources.includes(entry.source)) return false;
    const text = words.length > 0 ? searchable(entry).toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}

const KEPT_EVENTS = 20_000;
const ROWS_PER_SECOND = 10_000;
const CHARTED_SECONDS = 90;
/** A change of filter, or a look at another screen, leaves no gap. */
const LINGER_MS = 60_000;

/** Follows the binary log for each mapped table, once however many mappings it has. */
async function listenToMappedTables(sources: Sources, listener: RowListener): Promise<{ close(): void }> {
  const mappings = (await usableMappings(sources.workspace)).map(({ mapping }) => mapping);
  const byTable = new Map(
    mappings.flatMap(({ name, table, relatedTables }) =>
      [table, ...relatedTables].flatMap((each) => (table.isView || each.isView ? [] : [[each.name, name] as const])),
    ),
  );
  if (byTable.size === 0) throw new KeyrowError('invalid', msg('tools.noMappedTables'));
  return listenToRows(sources, [...new Set(byTable.values())], {
    change: (change) => byTable.get(change.table.name) === change.mapping && listener.change(change),
    // Every row is listed, whether or not its records can be named.
    gap: (gap) => gap.areRowsHeard || listener.gap(gap),
  });
}

/** Key events, row changes and profiled commands in one stream of fixed size. */
export class ActivityStream {
  readonly #tail = new Tail<LiveEntry>(KEPT_EVENTS);
  readonly #keys: LiveSource;
  readonly #rows: LiveSource;
  #followers = 0;
  #started: Promise<unknown> | undefined;
  #linger: NodeJS.Timeout | undefined;

  constructor(sources: Sources) {
    const { workspace, keyEvents, kafkaListeners } = sources;
    const event = (heard: KeyEvent) => {
      this.#keys.count(heard.at);
      this.#tail.add({ source: 'key', ...heard });
    };
    const change = (seen: SeenChange) => this.#addRow(seen);
    this.#keys = new LiveSource(
      (gap) => keyEvents.listen(utf8('*'), { event, gap }),
      (gap) => this.#tail.gap({ source: 'key', ...gap }),
    );
    this.#rows = new LiveSource(
      (gap) => listenToMappedTables(sources, { change, gap }),
      (gap) => this.#tail.gap({ source: 'row', ...gap }),
    );
    // Where the log is followed too, Kafka's messages would only repeat it.
    kafkaListeners.add((seen) => this.#started && this.#rows.problem && change(seen));
    workspace.onSettingsChange(() => {
      if (!this.#started) return;
      this.#rows.stop(msg('tools.mappingsChanged'));
      void this.#rows.start();
    });
    workspace.onClose(() => this.#stop());
  }

  addStep({ head }: Step, own: boolean): void {
    this.#tail.add({ source: 'command', line: head, own });
  }

  async *follow(filter: ActivityFilter, signal?: AbortSignal): AsyncGenerator<ActivityFrame> {
    clearTimeout(this.#linger);
    this.#followers++;
    try {
      this.#started ??= Promise.all([this.#keys.start(), this.#rows.start()]);
      await this.#started;
      for await (const frame of this.#tail.follow(matcherFor(filter), signal)) {
        const silent = { key: this.#keys.problem, row: this.#rows.problem };
        yield { ...frame, entries: frame.entries.map(eventOf), rates: this.#rates(), silent };
      }
    } finally {
      if (--this.#followers === 0) this.#linger = setTimeout(() => this.#stop(), LINGER_MS).unref();
    }
  }

  /** Putting a row into words has a cost, and one statement can change millions. */
  #addRow(seen: SeenChange): void {
    const nth = this.#rows.count(seen.at);
    if (nth <= ROWS_PER_SECOND) this.#tail.add(rowEntry(seen.show()));
    else if (nth === ROWS_PER_SECOND + 1) {
      const to = Math.floor(seen.at / 1000 + 1) * 1000;
      this.#tail.gap({ source: 'row', from: seen.at, to, reason: msg('tools.tooManyToList') });
    }
  }

  #rates(): Rate[] {
    const first = Math.floor(Date.now() / 1000) - CHARTED_SECONDS;
    return Array.from({ length: CHARTED_SECONDS }, (_, index) => ({
      at: (first + index) * 1000,
      key: this.#keys.rateIn(first + index),
      row: this.#rows.rateIn(first + index),
    }));
  }

  #stop(): void {
    this.#started = undefined;
    for (const source of [this.#keys, this.#rows]) source.stop(msg('tools.activityWasNotOpen'));
  }
}

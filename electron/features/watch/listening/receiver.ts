import { messageOf } from '../../../../shared/errors.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import type { Gap, KeySubscription } from '../../../pipeline/changes/key-events.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import { listenToRows } from '../../../pipeline/changes/row-events.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';
import { pingSql } from '../../../stores/sql/open.ts';
import { requireSql } from '../../../workspace/mappings.ts';
import { idleClock, roundTripMs } from './clock.ts';
import { LogLag } from './log-lag.ts';
import type { Batch, WatchedMapping } from './messages.ts';
import { timedRows } from './timed-rows.ts';

const RETRY_MS = 5000;
/** What one listener holds while the main thread takes nothing. More is dropped, and reported as a gap. */
const MOST_HELD = 50_000;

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
    if (interest.isView) throw new Error('The binary log says nothing of a view.');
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
  batch.outages.push({ side, at: to ?? from, ...(to === undefined ? { reason } : { over: to > from }) });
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
    listener.batch.outages.push({ side, at: preciseNow(), reason: messageOf(error) });
    setTimeout(() => keepTrying(listener, side, open, true), RETRY_MS);
  }
}

import { KeyrowError } from '../../shared/errors.ts';
import type { RunHeader } from '../history/run-format.ts';
import { assertWritable } from '../repair/rules.ts';
import { makeStateTable } from '../sql/engine-state.ts';
import { NamedLock } from '../sql/named-lock.ts';
import { type BoundMapping, bindSettings, requireSql, storesOf } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Destination } from './destination.ts';
import type { FeedSink } from './feed.ts';
import { feedNamed } from './feeds.ts';
import type { Doubt } from './holds.ts';
import { Interruption } from './intent.ts';
import { loadParked, Parking } from './parking.ts';
import type { PassSource } from './pass.ts';
import { fateOf, markRedis, type RedisMark } from './redis-mark.ts';
import { type Checkpoint, type EngineSettings, SavedState } from './saved-state.ts';
import { digestOf } from './shelf.ts';
import { type Standing, standingOf } from './standing.ts';

const REBIND_EVERY_MS = 30_000;

export const bindEngine = (workspace: Workspace, name: string, settings: EngineSettings): Promise<BoundMapping> =>
  bindSettings(storesOf(workspace), name, settings);

function differInShape(known: BoundMapping, fresh: BoundMapping): boolean {
  // With no key left to look at, the encoding is only a default, and no reason to drop the one that was seen.
  const hasKeys = fresh.mapping.identity.encodings.key.like !== undefined;
  const shapeOf = ({ mapping: { table, identity }, onReplica }: BoundMapping) => {
    const { key, member } = identity.encodings;
    return JSON.stringify([table.columns, table.uniqueKeys, onReplica, hasKeys && [key.chain, member.chain]]);
  };
  return shapeOf(known) !== shapeOf(fresh);
}

/**
 * Lock names are server-wide. Several caches may follow one table, and an address says little about which is which, so
 * the name of a lock for Redis includes the token that this Redis holds.
 */
async function lockName(workspace: Workspace, settings: EngineSettings): Promise<string> {
  const { id } = new SavedState(workspace, settings);
  return settings.truth === 'redis' ? id : digestOf(id, (await markRedis(workspace.redis)).sentinels[0]);
}

interface Parts {
  workspace: Workspace;
  standing: Standing;
  parking: Parking;
  mark: RedisMark;
  lock?: { session: NamedLock; name: string };
}

/** What a run stands on, and must go on checking: its lock, the identity of Redis, the table's shape, its checkpoint. */
export class Footing {
  readonly workspace: Workspace;
  readonly settings: EngineSettings;
  readonly bound: BoundMapping;
  readonly destination: Destination;
  readonly parking: Parking;
  /** Why the run starts with a full pass. */
  readonly passReason: string | undefined;
  /** While set, nothing may be written. */
  doubt: Doubt | undefined;
  saved: Checkpoint | undefined;
  readonly #standing: Standing;
  readonly #lock: Parts['lock'];
  #mark: RedisMark;
  #progress: Pick<Checkpoint, 'passDue' | 'position'> | undefined;
  #unsaved = false;
  #boundAt = Date.now();

  private constructor({ workspace, standing, parking, mark, lock }: Parts) {
    this.workspace = workspace;
    this.settings = standing.settings;
    this.bound = standing.context.bound;
    this.destination = standing.destination;
    this.parking = parking;
    this.passReason = standing.passReason;
    this.doubt = standing.doubt;
    this.saved = standing.checkpoint;
    this.#progress = standing.checkpoint;
    this.#standing = standing;
    this.#lock = lock;
    this.#mark = mark;
  }

  /** Waits for the lock, calling `onStandby` about once a second while another process has it. That may throw. */
  static async open(workspace: Workspace, name: string, settings: EngineSettings, onStandby: () => void) {
    const sql = requireSql(workspace);
    const lock = feedNamed(settings.sync.feed).sharesWork ? undefined : { session: new NamedLock(sql), name: '' };
    try {
      while (lock) {
        lock.name = await lockName(workspace, settings);
        if (await lock.session.take(lock.name)) break;
        onStandby();
      }
      const bound = await bindEngine(workspace, name, settings);
      await assertWritable(workspace, bound, settings.truth === 'sql' ? 'redis' : 'sql');
      if (settings.truth === 'redis') await makeStateTable(sql);
      // The new mark comes before the old one is checked, so that no reset can fall between the two.
      const mark = await markRedis(workspace.redis);
      const standing = await standingOf(workspace, bound, settings);
      const { parked } = standing.state;
      return new Footing({ workspace, standing, mark, lock, parking: new Parking(parked, await loadParked(parked)) });
    } catch (error) {
      await lock?.session.release();
      throw error;
    }
  }

  get unsaved(): boolean {
    return this.#unsaved;
  }

  async follow(sink: FeedSink<unknown>, signal: AbortSignal, once: boolean): Promise<void> {
    const { feed, context, checkpoint, state } = this.#standing;
    const engineId = this.settings.truth === 'redis' ? state.id : digestOf(state.id, this.workspace.redis.label);
    await feed.follow({ ...context, engineId, checkpoint, once, signal, sink });
  }

  passSource(): PassSource {
    return this.#standing.passSource(this.doubt !== undefined);
  }

  /** Takes the lock again if its connection ended, and says whether it had to. */
  async keepLock(): Promise<boolean> {
    const lock = this.#lock;
    if (!lock || lock.session.held) return false;
    if (await lock.session.take(lock.name)) return true;
    throw new Interruption({ why: 'standby' });
  }

  /** Without the lock, another process may have saved newer values since this one read its own. */
  async confirmLock(): Promise<void> {
    if (!this.#lock || (await this.#lock.session.isStillHeld())) return;
    throw new KeyrowError('conflict', "The connection that holds this engine's lock was lost.");
  }

  /** Ends the run unless Redis is the one that the run began with, with its data. */
  async confirmRedis(): Promise<void> {
    const { redis } = this.workspace;
    const known = this.#mark;
    let fate = await fateOf(redis, known);
    if (fate === 'grown') {
      const wider = await markRedis(redis);
      fate = await fateOf(redis, known);
      if (fate === 'grown') this.#mark = wider;
      this.#unsaved ||= this.#progress !== undefined;
    }
    if (fate === 'flushed' || fate === 'restarted') throw new Interruption({ why: 'redisReset' });
  }

  /** Makes the next `shapeChanged` look. */
  suspectShape(): void {
    this.#boundAt = 0;
  }

  async shapeChanged(): Promise<boolean> {
    if (Date.now() - this.#boundAt < REBIND_EVERY_MS) return false;
    const fresh = await bindEngine(this.workspace, this.bound.mapping.name, this.settings);
    this.#boundAt = Date.now();
    return differInShape(this.bound, fresh);
  }

  /** A pass has looked and may write. `forGood` also lets a later run finish that pass without asking. */
  async trust({ forGood }: { forGood: boolean }): Promise<void> {
    if (forGood && this.doubt) await this.dropPosition();
    this.doubt = undefined;
  }

  /** The next run starts with a full pass, unless this one gets further. */
  async dropPosition(): Promise<void> {
    this.#progress = { passDue: true, position: null };
    this.#unsaved = true;
    await this.save(0);
  }

  /** Everything up to a mark is written. Without a position, the last one stands. */
  advance(position: unknown): void {
    const known = this.#progress;
    const next = position ?? known?.position ?? null;
    this.#unsaved ||= !known || known.passDue || JSON.stringify(next) !== JSON.stringify(known.position);
    this.#progress = { passDue: false, position: next };
  }

  /** Saves the checkpoint if it moved, unless one was saved in the last `everyMs`. */
  async save(everyMs: number): Promise<void> {
    if (!this.#unsaved || !this.#progress || Math.abs(Date.now() - (this.saved?.at ?? 0)) < everyMs) return;
    const { state, feed } = this.#standing;
    const { passDue, position } = this.#progress;
    const drains = this.settings.counters === 'drain';
    const digests = state.digests(this.bound.mapping);
    const checkpoint = { ...digests, feed: feed.name, drains, redis: this.#mark, passDue, position, at: Date.now() };
    await state.save(checkpoint);
    this.saved = checkpoint;
    this.#unsaved = false;
  }

  /** How History names a released pass. */
  historyEntry(): Pick<RunHeader, 'title' | 'targets' | 'table'> {
    const { mapping, table, redis } = this.bound;
    const title = `Released pass of ${mapping.name}`;
    const targets: RunHeader['targets'] =
      this.settings.truth === 'sql'
        ? [{ side: 'redis', server: redis.label }]
        : [{ side: 'sql', server: table.sql.label }];
    return { title, targets, table: { name: table.info.name, idColumns: table.idColumns.map(({ name }) => name) } };
  }

  log(message: string): void {
    this.workspace.host.log(`${this.bound.mapping.name}: ${message}`);
  }

  async close(): Promise<void> {
    await this.#lock?.session.release();
  }
}

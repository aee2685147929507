import type { FeedName, FeedSettings } from '../../../shared/settings/feed.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { pack, unpack } from '../../pipeline/repair/state-format.ts';
import { StateRows } from '../../stores/sql/engine-state.ts';
import { requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { RedisMark } from './redis-mark.ts';
import { digestOf, redisStateStore, type StateStore } from './state-store.ts';

export type EngineSettings = MappingSettings & { sync: FeedSettings };

export const hasEngine = (settings: MappingSettings): settings is EngineSettings => settings.sync !== undefined;

export interface Checkpoint {
  /** Digests: of what the mapping means, and of what `position` is a position in. */
  mapping: string;
  source: string;
  redis: RedisMark;
  /** The first pass was allowed, and has not ended. */
  passDue: boolean;
  feed: FeedName;
  /** What was saved has left Redis. Otherwise it is still there, and draining it would count it twice. */
  drains: boolean;
  position: unknown;
  /** Epoch milliseconds. */
  at: number;
}

/** Settings that change how an engine runs, and not where it has got to. */
const TUNING = new Set(['every', 'overlap', 'fullPassEvery', 'cron', 'deletes', 'tls', 'sasl', 'brokers']);

/** What an engine keeps at its destination, so that losing the one loses the other. */
export class SavedState {
  /** The same in every process, however it spells the servers' addresses. */
  readonly id: string;
  readonly parked: StateStore;
  readonly #workspace: Workspace;
  readonly #settings: EngineSettings;
  readonly #checkpoint: StateStore;

  constructor(workspace: Workspace, settings: EngineSettings) {
    const { truth, table, key, member } = settings;
    this.#workspace = workspace;
    this.#settings = settings;
    this.id = digestOf(truth, requireSql(workspace).database, table, key, member);
    const store = (kind: string) =>
      truth === 'redis' ? this.rows(kind) : redisStateStore(workspace.redis, this.id, kind);
    this.#checkpoint = store('checkpoint');
    this.parked = store('parked');
  }

  rows(kind: string): StateRows {
    return new StateRows(requireSql(this.#workspace), this.id, kind);
  }

  /** The digests that a checkpoint must have to be of use now. */
  digests({ table, identity: { encodings } }: Mapping): Pick<Checkpoint, 'mapping' | 'source'> {
    const { sync, ttl: _, onRestart: __, ...mapping } = this.#settings;
    const source = Object.entries(sync).filter(([name]) => !TUNING.has(name));
    const server = mapping.truth === 'sql' && requireSql(this.#workspace).label;
    const columns = table.columns.map(({ name, declared }) => [name, declared]);
    const meaning = Object.entries(mapping).filter(([, value]) => value !== undefined);
    return {
      mapping: digestOf(meaning.sort()),
      source: digestOf(source.sort(), server, columns, encodings.key.chain, encodings.member.chain),
    };
  }

  async load(): Promise<Checkpoint | undefined> {
    const [text] = await this.#checkpoint.all();
    return text && unpack<Checkpoint>(text);
  }

  save(checkpoint: Checkpoint): Promise<void> {
    return this.#checkpoint.put([['latest', pack(checkpoint)]]);
  }
}

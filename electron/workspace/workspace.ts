import type { KafkaSettings } from '../../shared/settings/kafka.ts';
import type { MappingSettings, Side } from '../../shared/settings/mapping.ts';
import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { SqlStore } from '../stores/sql/store.ts';
import type { Host } from './host.ts';
import type { KafkaAccess } from './kafka-access.ts';
import type { PortableTargets } from './portable-targets.ts';

/** A workspace file with its connections open. Changing a connection or the read-only switch opens a new one. */
export interface Workspace {
  readonly path: string;
  readonly host: Host;
  /** Replaced, never mutated. A mapping's settings keep their identity until that mapping is edited. */
  readonly settings: WorkspaceSettings;
  readonly redis: RedisStore;
  /** Absent when Redis alone is browsed. */
  readonly sql: SqlStore | undefined;
  /** What a person should know about how each store's URL was read, such as the options passed over. */
  readonly notes: Record<Side, string[]>;
  /** How another thread reaches the same servers. It holds secrets, and must not leave the process. */
  targets(): PortableTargets;
  /** Where a setting stands, such as `keyrow.yaml, line 12`. */
  locate(setting: readonly PropertyKey[]): string;
  /** How to reach a feed's brokers, under the same trust rule as the other connections. */
  kafkaAccess(settings: KafkaSettings): Promise<KafkaAccess>;
  /** Writes a mapping to the file, keeping comments and order. `replaces` is its old name. */
  saveMapping(name: string, settings: MappingSettings, replaces?: string): Promise<void>;
  removeMapping(name: string): Promise<void>;
  /** Calls `listener` after `settings` is replaced. Returns its own clean-up. */
  onSettingsChange(listener: () => void): () => void;
  /** Clean-ups are awaited, latest first, before the connections close. */
  onClose(cleanUp: () => void | Promise<void>): void;
  close(): Promise<void>;
}

/** Gives each workspace one instance of something, made on first use. */
export function perWorkspace<Service>(create: (workspace: Workspace) => Service): (workspace: Workspace) => Service {
  const services = new WeakMap<Workspace, Service>();
  return (workspace) => {
    const service = services.get(workspace) ?? create(workspace);
    services.set(workspace, service);
    return service;
  };
}

import type { EventEmitter } from 'node:events';
import type { Bytes } from '../../shared/bytes.ts';
import type { RecordRef } from '../../shared/findings.ts';
import type { Message } from '../../shared/messages/message.ts';
import type { KafkaSettings } from '../../shared/settings/kafka.ts';
import type { MappingSettings, Side } from '../../shared/settings/mapping.ts';
import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { Database } from '../stores/sql/database.ts';
import type { Host } from './host.ts';
import type { KafkaAccess } from './kafka-access.ts';
import type { BoundMapping } from './mappings.ts';
import type { Pace } from './pace.ts';
import type { PortableTargets } from './portable-targets.ts';

/** What was changed by hand, for whoever shows it. Engines' writes are not announced. */
export interface WorkspaceEvents {
  /** `recordsIn` names a mapping's records that changed, or says that any may have. */
  recordsChanged: [recordsIn: (bound: BoundMapping) => RecordRef[] | 'any'];
  /** An edit of these keys was tried. Where notifications are off, nothing else tells of it. */
  keysEdited: [keys: Bytes[]];
}

/** A workspace file with its connections open. Changing a connection or the read-only switch opens a new one. */
export interface Workspace {
  readonly path: string;
  readonly host: Host;
  /** Replaced, never mutated. A mapping's settings keep their identity until that mapping is edited. */
  readonly settings: WorkspaceSettings;
  readonly redis: RedisStore;
  /** Absent when Redis alone is browsed. */
  readonly sql: Database | undefined;
  /** What a person should know about how each store's URL was read, such as the options passed over. */
  readonly notes: Record<Side, Message[]>;
  readonly events: EventEmitter<WorkspaceEvents>;
  readonly pace: Pace;
  /** Kept by `recentMapping`. */
  readonly bindings: WeakMap<MappingSettings, { at: number; name: string; bound: BoundMapping }>;
  /** Aborts as `close` begins. */
  readonly closing: AbortSignal;
  /** How another thread reaches the same servers. It holds secrets, and must not leave the process. */
  targets(): PortableTargets;
  /** Where a setting stands, such as `keyrow.yaml, line 12`. */
  locate(setting: readonly PropertyKey[]): Message;
  /** How to reach a feed's brokers, under the same trust rule as the other connections. */
  kafkaAccess(settings: KafkaSettings): Promise<KafkaAccess>;
  /** Writes a mapping to the file, keeping comments and order. `replaces` is its old name. */
  saveMapping(name: string, settings: MappingSettings, replaces?: string): Promise<void>;
  /** Writes new mappings to the file, all or none. */
  addMappings(mappings: WorkspaceSettings['mappings']): Promise<void>;
  removeMapping(name: string): Promise<void>;
  /** Calls `listener` after `settings` is replaced. Returns its own clean-up. */
  onSettingsChange(listener: () => void): () => void;
  /** Clean-ups are awaited, latest first, before the connections close. */
  onClose(cleanUp: () => void | Promise<void>): void;
  close(): Promise<void>;
}

import type { Dialect } from './dialect.ts';
import type { Message } from './messages/message.ts';
import type { WorkspaceColor } from './settings/connection.ts';
import type { MappingSettings } from './settings/mapping.ts';

export interface ServerState {
  /** Such as `127.0.0.1:6379/0`. */
  label: string;
  /** Such as `Redis 7.0.15` or `MariaDB 10.11.6`. */
  product: string;
  readOnly: boolean;
  /** How its URL was read, such as the options that were passed over. */
  notes: Message[];
  /** Why the server cannot be reached just now. Absent while it can. */
  lost?: Message;
}

/** What the window knows of the open workspace. Never a secret. */
export interface WorkspaceState {
  /** Differs each time connections are opened: whatever was read under another id is void. */
  id: string;
  name: string;
  path: string;
  color?: WorkspaceColor;
  /** Whether every store is read-only. */
  readOnly: boolean;
  mappings: Record<string, MappingSettings>;
  redis: ServerState & { db: number; isCluster: boolean; mode: 'standalone' | 'sentinel' | 'cluster' | 'node' };
  sql?: ServerState & { database: string; dialect: Dialect };
  /** The file now says something else than what is open. */
  changedOnDisk: boolean;
}

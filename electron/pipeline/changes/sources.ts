import { once } from '../../../shared/once.ts';
import { requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { BinlogSource } from './binlog/source.ts';
import { KeyEvents } from './key-events.ts';
import type { LogSource } from './log.ts';
import type { SeenChange } from './seen-change.ts';
import { WalSource } from './wal/source.ts';

/** A workspace with the subscriptions that its features share. None connects until someone listens. */
export interface Sources {
  workspace: Workspace;
  keyEvents: KeyEvents;
  log(): LogSource;
  /** Running Kafka feeds give each of these the row changes that they read. */
  kafkaListeners: Set<(change: SeenChange) => void>;
}

export function createSources(workspace: Workspace): Sources {
  const keyEvents = new KeyEvents(workspace.redis);
  const log = once((): LogSource => {
    const sql = requireSql(workspace);
    return sql.target().dialect === 'postgres' ? new WalSource(sql) : new BinlogSource(sql);
  });
  workspace.onClose(async () => {
    keyEvents.close();
    if (workspace.sql) await log().close();
  });
  return { workspace, keyEvents, log, kafkaListeners: new Set() };
}

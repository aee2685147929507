import { once } from '../../../shared/once.ts';
import { requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { BinlogSource } from './binlog/source.ts';
import { KeyEvents } from './key-events.ts';
import type { SeenChange } from './seen-change.ts';

/** A workspace with the subscriptions that its features share. None connects until someone listens. */
export interface Sources {
  workspace: Workspace;
  keyEvents: KeyEvents;
  binlog(): BinlogSource;
  /** Running Kafka feeds give each of these the row changes that they read. */
  kafkaListeners: Set<(change: SeenChange) => void>;
}

export function createSources(workspace: Workspace): Sources {
  const keyEvents = new KeyEvents(workspace.redis);
  const binlog = once(() => new BinlogSource(requireSql(workspace)));
  workspace.onClose(() => {
    keyEvents.close();
    if (workspace.sql) binlog().close();
  });
  return { workspace, keyEvents, binlog, kafkaListeners: new Set() };
}

import { randomUUID } from 'node:crypto';
import type { Message } from '../../shared/messages/message.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import type { WorkspaceState } from '../../shared/workspace-state.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { Database } from '../stores/sql/database.ts';
import { pingSql } from '../stores/sql/open.ts';
import { keepChecking, lostReason, pingMasters } from './health.ts';
import type { OpenWorkspace } from './open.ts';
import { nameOf } from './places.ts';

const PRODUCTS = { redis: 'Redis', valkey: 'Valkey' };

export const productOf = (store: RedisStore | Database): string =>
  `${'brand' in store ? store.brand : PRODUCTS[store.flavor]} ${store.version?.split('-')[0] ?? ''}`.trim();

/** Watches a workspace's servers and its file until it closes. Returns a reader of its state. */
export function watchWorkspace(workspace: OpenWorkspace, onChange: () => void): () => WorkspaceState {
  const { redis, sql, path } = workspace;
  const id = randomUUID();
  const dialect = workspace.targets().sql?.settings.dialect ?? 'mysql';
  const seen: { redis?: Message; sql?: Message; changedOnDisk: boolean } = { changedOnDisk: false };
  const stop = new AbortController();
  workspace.onClose(() => stop.abort());
  workspace.onSettingsChange(onChange);

  const watch = <Name extends keyof typeof seen>(name: Name, look: () => Promise<(typeof seen)[Name]>) =>
    keepChecking(stop.signal, async () => {
      const now = await look();
      if (now === seen[name]) return;
      seen[name] = now;
      onChange();
    });
  watch('redis', () => lostReason(pingMasters(redis)));
  if (sql) watch('sql', () => lostReason(pingSql(sql)));
  watch('changedOnDisk', () => workspace.differsFromFile());

  const describe = (store: RedisStore | Database, side: Side) => ({
    label: store.label,
    product: productOf(store),
    readOnly: store.readOnly,
    notes: workspace.notes[side],
    lost: seen[side],
  });
  return () => ({
    id,
    path,
    name: nameOf(workspace),
    color: workspace.settings.color,
    readOnly: redis.readOnly && (sql?.readOnly ?? true),
    mappings: workspace.settings.mappings,
    redis: { ...describe(redis, 'redis'), db: redis.db, isCluster: redis.isCluster, mode: redis.mode },
    sql: sql && { ...describe(sql, 'sql'), database: sql.database, dialect },
    changedOnDisk: seen.changedOnDisk,
  });
}

import { hasCode, KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import { relatedTableNames } from '../../shared/settings/related.ts';
import type { TableInfo } from '../../shared/tables.ts';
import { Mapping } from '../model/mapping/mapping.ts';
import { prefixOf } from '../model/mapping/template.ts';
import { findEncodings } from '../stores/redis/layouts/find-encodings.ts';
import { layoutNamed } from '../stores/redis/layouts/index.ts';
import type { Layout } from '../stores/redis/layouts/layout.ts';
import { withSharedScan } from '../stores/redis/shared-scan.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import { describeQuery, describeTable } from '../stores/sql/catalog.ts';
import type { Database } from '../stores/sql/database.ts';
import { RecordSource } from '../stores/sql/record-source.ts';
import { isReplica, serverZone } from '../stores/sql/server-facts.ts';
import type { Table } from '../stores/sql/table.ts';
import { BatchSize } from './batch-size.ts';
import { withColumnFormats } from './column-formats.ts';
import { type Pace, UNLIMITED } from './pace.ts';
import type { Workspace } from './workspace.ts';

/** A mapping with the means to read both of its sides. */
export interface BoundMapping {
  mapping: Mapping;
  redis: RedisStore;
  layout: Layout;
  records: RecordSource;
  /** That of the record's own row, which is the one that can be locked and written. */
  table: Table;
  /** The SQL server copies another, so it may lag. */
  onReplica: boolean;
  pace: Pace;
  batchSize: BatchSize;
}

export interface MappingStores {
  redis: RedisStore;
  sql: Database;
  pace?: Pace;
}

export function requireSql({ sql }: Pick<Workspace, 'sql'>): Database {
  if (!sql) throw new KeyrowError('invalid', msg('workspace.noSqlConnection'));
  return sql;
}

export const storesOf = (workspace: Workspace): MappingStores => ({
  redis: workspace.redis,
  sql: requireSql(workspace),
  pace: workspace.pace,
});

export function settingsOf({ settings: { mappings } }: Workspace, name: string): MappingSettings {
  const settings = Object.hasOwn(mappings, name) ? mappings[name] : undefined;
  if (settings) return settings;
  const names = Object.keys(mappings).join(', ') || msg('common.none');
  throw new KeyrowError('invalid', msg('workspace.noMapping', { name, names }));
}

const zones = new WeakMap<Database, string>();

/** The server's zone, which is asked for once. */
export async function zoneOf(sql: Database): Promise<string> {
  const zone = zones.get(sql) ?? (await serverZone(sql));
  zones.set(sql, zone);
  return zone;
}

/** Compiles settings against their table as it is now. Keys are taken to be plain: see `bindSettings`. */
export async function compileMapping(
  sql: Database,
  name: string,
  settings: MappingSettings,
  table?: TableInfo,
): Promise<Mapping> {
  const zone = settings.timezone ?? (await zoneOf(sql));
  const [own, relatedTables] = await Promise.all([
    table ?? (settings.query ? describeQuery(sql, settings.query) : describeTable(sql, settings.table ?? '')),
    Promise.all(relatedTableNames(settings).map((related) => describeTable(sql, related))),
  ]);
  return new Mapping(name, settings, own, { serverZone: zone, relatedTables });
}

interface BindOptions {
  /** For a glance at a few records: looks at only some thousand keys to learn how the mapping's are encoded. */
  quick?: boolean;
}

/** Binds settings that need not be saved. Throws, naming the cause, if they do not fit the table. */
export async function bindSettings(
  { redis, sql, pace = UNLIMITED }: MappingStores,
  name: string,
  settings: MappingSettings,
  { quick = false }: BindOptions = {},
): Promise<BoundMapping> {
  const plain = await compileMapping(sql, name, settings);
  const view = [plain.table, ...plain.relatedTables].find(({ isView }) => isView);
  if (view && settings.sync && settings.sync.feed !== 'schedule') {
    throw new KeyrowError('invalid', msg('workspace.viewNeedsSchedule', { view: view.name }));
  }
  const layout = layoutNamed(settings.layout);
  const [encodings, onReplica] = await Promise.all([findEncodings(redis, layout, plain, quick), isReplica(sql)]);
  const table = await withColumnFormats({ redis, sql, layout, encodings, quick }, plain);
  const { relatedTables, zone } = plain;
  const mapping = new Mapping(name, settings, table, { serverZone: zone.name, encodings, relatedTables });
  const records = new RecordSource(sql, mapping);
  await records.assertReadable();
  return { mapping, redis, layout, records, table: records.table, onReplica, pace, batchSize: new BatchSize(pace) };
}

/** Binds a mapping of the workspace afresh, so that it sees the table's present columns. */
export async function bindMapping(
  workspace: Workspace,
  name: string,
  { redis = workspace.redis, ...options }: BindOptions & { redis?: RedisStore } = {},
): Promise<BoundMapping> {
  const settings = settingsOf(workspace, name);
  try {
    return await bindSettings({ ...storesOf(workspace), redis }, name, settings, options);
  } catch (cause) {
    if (!(cause instanceof KeyrowError) || cause.code === 'connection') throw cause;
    throw new KeyrowError(
      cause.code,
      msg('workspace.mapping', { name, workspace: workspace.locate(['mappings', name]), message: cause.wording }),
      {
        cause,
      },
    );
  }
}

/** The store for one pass over these mappings, which then share one scan of Redis unless that must keep to a rate. */
export async function scanOnceFor(workspace: Workspace, names: string[], signal?: AbortSignal): Promise<RedisStore> {
  const prefixes = names.map((name) => prefixOf(settingsOf(workspace, name).key));
  return workspace.pace.isLimited ? workspace.redis : withSharedScan(workspace.redis, prefixes, signal);
}

const RECENT_MS = 10_000;

/** A binding at most a few seconds old, for looking at single records. */
export async function recentMapping(workspace: Workspace, name: string): Promise<BoundMapping> {
  const settings = settingsOf(workspace, name);
  const known = workspace.bindings.get(settings);
  if (known?.name === name && Date.now() - known.at < RECENT_MS) return known.bound;
  const bound = await bindMapping(workspace, name, { quick: true });
  workspace.bindings.set(settings, { at: Date.now(), name, bound });
  return bound;
}

/** Recent bindings of the mappings that fit their tables. One that does not says so when it is compared. */
export async function usableMappings(
  workspace: Workspace,
  names = Object.keys(workspace.settings.mappings),
): Promise<BoundMapping[]> {
  const bind = (name: string) =>
    recentMapping(workspace, name).catch((error) => {
      if (hasCode(error, 'connection') || !(error instanceof KeyrowError)) throw error;
      return [];
    });
  return (await Promise.all(names.map(bind))).flat();
}

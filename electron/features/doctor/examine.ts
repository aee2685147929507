import type { CheckGroup } from '../../../shared/api/doctor.ts';
import type { Check } from '../../../shared/engines.ts';
import { msg, sentence } from '../../../shared/messages/message.ts';
import { checkJoinIndexes } from '../../pipeline/changes/checks.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Database } from '../../stores/sql/database.ts';
import { serverZone } from '../../stores/sql/server-facts.ts';
import { pingMasters } from '../../workspace/health.ts';
import { settingsOf } from '../../workspace/mappings.ts';
import { productOf } from '../../workspace/watched.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkEngine } from '../sync/preflight.ts';
import { anyFailed, check, failed, type Outcome, passed, warning } from './check.ts';
import { checkComparing, checkRepairing } from './mapping-checks.ts';

const describe = (store: RedisStore | Database) => {
  const server = msg('doctor.productAt', { store: productOf(store), label: store.label });
  return store.readOnly ? msg('doctor.readOnlyServer', { server }) : server;
};

async function reachRedis(redis: RedisStore): Promise<Outcome> {
  await pingMasters(redis);
  if (redis.mode === 'node') {
    return warning(msg('doctor.oneNodeOfCluster', { redis: describe(redis) }));
  }
  if (redis.mode !== 'cluster') return passed(sentence(describe(redis)));
  return passed(msg('doctor.clusterOfMasters', { redis: describe(redis), count: (await redis.masters()).length }));
}

async function reachSql({ sql, settings }: Workspace): Promise<Outcome> {
  if (!sql) {
    const level = Object.keys(settings.mappings).length > 0 ? failed : warning;
    return level(msg('doctor.noSqlConnection'), 'sql: mysql://user@127.0.0.1:3306/database');
  }
  const zone = await serverZone(sql).catch((error) => {
    // A zone without a name matters only to mappings that set none, and those say so.
    if (error.code !== 'invalid') throw error;
  });
  return passed(zone ? msg('doctor.keepingTime', { sql: describe(sql), zone }) : sentence(describe(sql)));
}

const checkConnections = (workspace: Workspace): Promise<Check[]> =>
  Promise.all([
    check(msg('doctor.redisAnswers'), () => reachRedis(workspace.redis)),
    check(msg('doctor.databaseAnswers'), () => reachSql(workspace)),
  ]);

async function checkMapping(workspace: Workspace, name: string, signal?: AbortSignal): Promise<Check[]> {
  const { checks, bound } = await checkComparing(workspace, name, signal);
  if (!bound) return checks;
  // An engine's checks name the indexes that it needs.
  const indexes = bound.mapping.settings.sync ? [] : await checkJoinIndexes(bound.table.sql, bound.mapping);
  return [...checks, ...indexes, ...(await checkRepairing(workspace, bound)), ...(await checkEngine(workspace, name))];
}

/** Checks the connections, then each mapping. A check that depends on one that failed is left out. */
export async function examine(
  workspace: Workspace,
  { names = Object.keys(workspace.settings.mappings), signal }: { names?: string[]; signal?: AbortSignal } = {},
): Promise<CheckGroup[]> {
  for (const name of names) settingsOf(workspace, name);
  const connections = await checkConnections(workspace);
  const groups: CheckGroup[] = [{ checks: connections }];
  for (const mapping of anyFailed(connections) ? [] : names) {
    signal?.throwIfAborted();
    groups.push({ mapping, checks: await checkMapping(workspace, mapping, signal) });
  }
  return groups;
}

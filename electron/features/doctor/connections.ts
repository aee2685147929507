import type { Check } from '../../../shared/engines.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Database } from '../../stores/sql/database.ts';
import { serverZone } from '../../stores/sql/server-facts.ts';
import { pingMasters } from '../../workspace/health.ts';
import { productOf } from '../../workspace/watched.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { check, failed, type Outcome, passed, warning } from './check.ts';

const describe = (store: RedisStore | Database) =>
  `${productOf(store)} at ${store.label}${store.readOnly ? ', read-only' : ''}`;

async function reachRedis(redis: RedisStore): Promise<Outcome> {
  await pingMasters(redis);
  if (redis.mode === 'node') {
    return warning(
      `${describe(redis)} is one node of a cluster. Keys on the others are not compared: remove cluster: false.`,
    );
  }
  if (redis.mode !== 'cluster') return passed(`${describe(redis)}.`);
  return passed(`${describe(redis)}, a cluster of ${(await redis.masters()).length} masters.`);
}

async function reachSql({ sql, settings }: Workspace): Promise<Outcome> {
  if (!sql) {
    const level = Object.keys(settings.mappings).length > 0 ? failed : warning;
    return level(
      'There is no MySQL connection, so Redis can only be browsed.',
      'sql: mysql://user@127.0.0.1:3306/database',
    );
  }
  const zone = await serverZone(sql).catch((error) => {
    // A zone without a name matters only to mappings that set none, and those say so.
    if (error.code !== 'invalid') throw error;
  });
  return passed(`${describe(sql)}${zone ? `, keeping ${zone} time` : ''}.`);
}

export const checkConnections = (workspace: Workspace): Promise<Check[]> =>
  Promise.all([
    check('Redis answers', () => reachRedis(workspace.redis)),
    check('MySQL answers', () => reachSql(workspace)),
  ]);

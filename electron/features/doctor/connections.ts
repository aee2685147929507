import type { Check } from '../../../shared/engines.ts';
import { msg, sentence } from '../../../shared/messages/message.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Database } from '../../stores/sql/database.ts';
import { serverZone } from '../../stores/sql/server-facts.ts';
import { pingMasters } from '../../workspace/health.ts';
import { productOf } from '../../workspace/watched.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { check, failed, type Outcome, passed, warning } from './check.ts';

const describe = (store: RedisStore | Database) => {
  const server = msg('doctor.productAt', { store: productOf(store), label: store.label });
  return store.readOnly ? msg('doctor.readOnlyServer', { server }) : server;
};

async function reachRedis(redis: RedisStore): Promise<Outcome> {
  await pingMasters(redis);
  if (redis.mode === 'node') {
    return warning(msg('doctor.nodeCluster', { redis: describe(redis) }));
  }
  if (redis.mode !== 'cluster') return passed(sentence(describe(redis)));
  return passed(msg('doctor.clusterOfMasters', { redis: describe(redis), count: (await redis.masters()).length }));
}

async function reachSql({ sql, settings }: Workspace): Promise<Outcome> {
  if (!sql) {
    const level = Object.keys(settings.mappings).length > 0 ? failed : warning;
    return level(msg('doctor.noMysqlConnection'), 'sql: mysql://user@127.0.0.1:3306/database');
  }
  const zone = await serverZone(sql).catch((error) => {
    // A zone without a name matters only to mappings that set none, and those say so.
    if (error.code !== 'invalid') throw error;
  });
  return passed(zone ? msg('doctor.keepingTime', { sql: describe(sql), zone }) : sentence(describe(sql)));
}

export const checkConnections = (workspace: Workspace): Promise<Check[]> =>
  Promise.all([
    check(msg('doctor.redisAnswers'), () => reachRedis(workspace.redis)),
    check(msg('doctor.mysqlAnswers'), () => reachSql(workspace)),
  ]);

import { nameSql } from '../../shared/dialect.ts';
import { distinct, type Message, msg } from '../../shared/messages/message.ts';
import { blockOf, type ConnectionBlock, type ConnectionSettings } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import { UnreachableNode } from '../stores/redis/cluster.ts';
import { openRedis } from '../stores/redis/open.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { RedisTarget } from '../stores/redis/target.ts';
import type { Database } from '../stores/sql/database.ts';
import { openSql } from '../stores/sql/open.ts';
import type { SqlTarget } from '../stores/sql/target.ts';
import { ConnectionReader, type Origin } from './connection-reader.ts';
import { type PortableTargets, portable, withNewRoute } from './portable-targets.ts';
import { type OpenOptions, Unanswered } from './questions.ts';
import { saveSecrets } from './secrets.ts';
import { redisTargets, SINGLE_NODE, sqlTargets, type Targets } from './targets.ts';
import { destinationsOf, requireTrust } from './trust.ts';

export interface Stores {
  redis: RedisStore;
  sql: Database | undefined;
  /** What a person should know about how each store's settings were read. */
  notes: Record<Side, Message[]>;
  targets(): PortableTargets;
  close(): Promise<void>;
}

type Target = RedisTarget | SqlTarget;

const addressesOf = (target: Target) => [target.address, ...(('sentinel' in target && target.sentinel?.others) || [])];

const connector =
  <T extends Target, Store>(
    side: Side,
    read: (reader: ConnectionReader<Side>, block: ConnectionBlock) => Promise<Targets<T>>,
    open: (target: T) => Promise<Store>,
  ) =>
  async (settings: ConnectionSettings, origin: Origin, options: OpenOptions) => {
    const reader = await ConnectionReader.create(side, origin, options);
    try {
      const { first, second } = await read(reader, blockOf(settings));
      const { tls, route } = second?.target ?? first;
      await requireTrust(
        options,
        origin.path,
        distinct(reader.exposed),
        destinationsOf(addressesOf(first), tls, route.via),
      );
      const reach = async (target: T) => ({ store: await reader.at('', () => open(target)), target });
      const reached = await reach(first).catch(async (error) => {
        if (!second || !(await second.after(error))) throw error;
        return reach(withNewRoute(second.target));
      });
      return { ...reached, typed: reader.typed, notes: reader.notes };
    } catch (error) {
      if (!(error instanceof UnreachableNode)) throw reader.questionFor(error);
      const message = msg('workspace.offerSingleNode', { message: error.wording });
      throw new Unanswered(
        'connection',
        { kind: 'singleNode', id: SINGLE_NODE, message },
        msg('workspace.setClusterFalse'),
      );
    }
  };

export const connectTo = {
  redis: connector('redis', redisTargets, openRedis),
  sql: connector('sql', sqlTargets, openSql),
};

/** Opens both stores or neither. Secrets that were typed are kept once they have worked. */
export async function connectStores(
  settings: { redis: ConnectionSettings; sql?: ConnectionSettings },
  origin: Origin,
  options: OpenOptions,
): Promise<Stores> {
  const redis = await connectTo.redis(settings.redis, origin, options);
  let sql: Awaited<ReturnType<typeof connectTo.sql>> | undefined;
  const close = async () => void (await Promise.all([redis.store.close(), sql?.store.close()]));
  try {
    if (settings.sql !== undefined) sql = await connectTo.sql(settings.sql, origin, options);
    const typed = new Map([...redis.typed, ...(sql?.typed ?? [])]);
    await saveSecrets(options.host, origin.path, typed, options.remember ?? false);
    nameSql(sql?.target.dialect);
    const targets = () => ({ redis: portable(redis.target), sql: sql && portable(sql.target) });
    const notes = { redis: redis.notes, sql: sql?.notes ?? [] };
    return { redis: redis.store, sql: sql?.store, notes, targets, close };
  } catch (error) {
    await close();
    throw error;
  }
}

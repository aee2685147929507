import { blockOf, type ConnectionBlock, type ConnectionSettings } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import { UnreachableNode } from '../redis/cluster.ts';
import { openRedis } from '../redis/open.ts';
import type { RedisStore } from '../redis/store.ts';
import type { RedisTarget } from '../redis/target.ts';
import { openSql } from '../sql/open.ts';
import type { SqlStore } from '../sql/store.ts';
import type { SqlTarget } from '../sql/target.ts';
import { ConnectionReader, type Origin } from './connection-reader.ts';
import { type PortableTargets, portable } from './portable-targets.ts';
import { type OpenOptions, Unanswered } from './questions.ts';
import { savedSecrets, saveSecrets } from './secrets.ts';
import { redisTarget, SINGLE_NODE, sqlTarget } from './targets.ts';
import { destinationsOf, requireTrust } from './trust.ts';

export interface Stores {
  redis: RedisStore;
  sql: SqlStore | undefined;
  targets(): PortableTargets;
  close(): Promise<void>;
}

type Target = RedisTarget | SqlTarget;

const addressesOf = (target: Target) => [target.address, ...(('sentinel' in target && target.sentinel?.others) || [])];

const connector =
  <T extends Target, Store>(
    side: Side,
    read: (reader: ConnectionReader<Side>, block: ConnectionBlock) => Promise<T>,
    open: (target: T) => Promise<Store>,
  ) =>
  async (settings: ConnectionSettings, origin: Origin, options: OpenOptions) => {
    const reader = new ConnectionReader(side, origin, options, await savedSecrets(options.host, origin.path));
    try {
      const target = await read(reader, blockOf(settings));
      const destinations = destinationsOf(addressesOf(target), target.tls, target.route.via);
      await requireTrust(options, origin.path, [...reader.exposed], destinations);
      return { store: await reader.at('', () => open(target)), typed: reader.typed, target };
    } catch (error) {
      if (!(error instanceof UnreachableNode)) throw reader.questionFor(error);
      const message = `${error.message} Keyrow can work on the one node in the URL instead, and see only its keys.`;
      throw new Unanswered(
        'connection',
        { kind: 'singleNode', id: SINGLE_NODE, message },
        'For that, set cluster: false.',
      );
    }
  };

export const connectTo = {
  redis: connector('redis', redisTarget, openRedis),
  sql: connector('sql', sqlTarget, openSql),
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
    const targets = () => ({ redis: portable(redis.target), sql: sql && portable(sql.target) });
    return { redis: redis.store, sql: sql?.store, targets, close };
  } catch (error) {
    await close();
    throw error;
  }
}

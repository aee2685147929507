import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { Dialect } from '../../../shared/dialect.ts';
import { LOG_FEEDS } from '../../../shared/settings/feed.ts';
import { SHOP_DATABASE, SHOP_USER } from '../../stores/sql/shop.ts';
import { startPostgres } from './servers/postgres.ts';
import { startRedis } from './servers/redis.ts';
import { startSql } from './servers/sql.ts';
import { type ShopServers, shopMappings } from './shop/shop.ts';

/** Set up so that every feed can start. */
export async function startShopServers(dialect: Dialect): Promise<ShopServers> {
  const redis = await startRedis(['--notify-keyspace-events', 'KA']);
  try {
    const sql =
      dialect === 'postgres' ? startPostgres() : startSql(['--default-time-zone=+00:00', '--binlog-row-metadata=FULL']);
    return { dialect, redis, sql: await sql };
  } catch (error) {
    await redis.stop();
    throw error;
  }
}

export async function stopShopServers({ redis, sql }: ShopServers): Promise<void> {
  await Promise.all([redis.stop(), sql.stop()]);
}

/** The file lies in a server's scratch folder, and so goes when the servers do. */
export async function writeShopWorkspace({ dialect, redis, sql }: ShopServers): Promise<string> {
  const path = join(redis.folder, 'demo-shop', 'keyrow.yaml');
  const mappings = Object.entries(shopMappings).map(([name, mapping]) => [
    name,
    mapping.sync?.feed === 'binlog' ? { ...mapping, sync: { feed: LOG_FEEDS[dialect] } } : mapping,
  ]);
  const settings = {
    version: 1,
    redis: `redis://${redis.host}:${redis.port}/0`,
    sql: `${dialect}://${SHOP_USER}@${sql.host}:${sql.port}/${SHOP_DATABASE}`,
    mappings: Object.fromEntries(mappings),
  };
  await mkdir(dirname(path));
  await writeFile(path, stringify(settings));
  return path;
}

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { SHOP_DATABASE, SHOP_USER } from '../../stores/sql/shop.ts';
import { startRedis } from './servers/redis.ts';
import { startSql } from './servers/sql.ts';
import { type ShopServers, shopMappings } from './shop/shop.ts';

/** Set up so that every feed can start. */
export async function startShopServers(): Promise<ShopServers> {
  const redis = await startRedis(['--notify-keyspace-events', 'KA']);
  try {
    return { redis, sql: await startSql(['--default-time-zone=+00:00', '--binlog-row-metadata=FULL']) };
  } catch (error) {
    await redis.stop();
    throw error;
  }
}

export async function stopShopServers({ redis, sql }: ShopServers): Promise<void> {
  await Promise.all([redis.stop(), sql.stop()]);
}

/** The file lies in a server's scratch folder, and so goes when the servers do. */
export async function writeShopWorkspace({ redis, sql }: ShopServers): Promise<string> {
  const path = join(redis.folder, 'demo-shop', 'keyrow.yaml');
  const settings = {
    version: 1,
    redis: `redis://${redis.host}:${redis.port}/0`,
    sql: `mysql://${SHOP_USER}@${sql.host}:${sql.port}/${SHOP_DATABASE}`,
    mappings: shopMappings,
  };
  await mkdir(dirname(path));
  await writeFile(path, stringify(settings));
  return path;
}

import type { RedisStore } from '../../stores/redis/store.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { Change } from '../history/change.ts';
import { writeRedisChanges } from './write-redis.ts';
import type { WriteOptions, WriteResult } from './write-result.ts';
import { writeSqlChanges } from './write-sql.ts';

/**
 * Makes guarded changes, those to Redis before those to rows, and says for each what happened. No two may be for the same record. It rejects
 * only for a fault of a server or a connection, and any of the changes may then have been made.
 */
export async function writeChanges(
  { redis, table }: { redis: RedisStore; table?: Table },
  changes: Change[],
  options: WriteOptions = {},
): Promise<WriteResult[]> {
  const toRedis = changes.filter((change) => change.side === 'redis');
  const toRows = changes.filter((change) => change.side === 'sql');
  if (changes.some(({ side }, at) => side === 'redis' && at >= toRedis.length) || (toRows.length > 0 && !table)) {
    throw new TypeError('Row changes must come last, and need their table');
  }
  return [
    ...(toRedis.length > 0 ? await writeRedisChanges(redis, table, toRedis, options) : []),
    ...(table && toRows.length > 0 ? await writeSqlChanges(redis, table, toRows, options) : []),
  ];
}

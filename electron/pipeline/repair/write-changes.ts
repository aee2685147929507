import type { RedisStore } from '../../stores/redis/store.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { Change } from '../history/change.ts';
import { writeRedisChanges } from './write-redis.ts';
import type { WriteOptions, WriteResult } from './write-result.ts';
import { writeSqlChanges } from './write-sql.ts';

/**
 * Makes guarded changes, all to one side, and says for each what happened. No two may be for the same record. It rejects
 * only for a fault of a server or a connection, and any of the changes may then have been made.
 */
export async function writeChanges(
  { redis, table }: { redis: RedisStore; table?: Table },
  changes: Change[],
  options: WriteOptions = {},
): Promise<WriteResult[]> {
  if (changes.every((change) => change.side === 'redis')) return writeRedisChanges(redis, table, changes, options);
  if (table && changes.every((change) => change.side === 'sql')) return writeSqlChanges(redis, table, changes, options);
  throw new TypeError('Changes must all be for one side, and row changes need their table');
}

import { counted } from '../../../shared/wording.ts';
import { otherDatabases } from '../../features/overview/other-databases.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { printNote } from './output.ts';

/** Says so where the chosen Redis database is empty and another has keys. Resolves to whether it is. */
export async function noteEmptyDatabase(redis: RedisStore): Promise<boolean> {
  const others = await otherDatabases(redis);
  const [fullest] = others;
  if (!fullest) return false;
  const sizes = others.map(({ db, keys }) => `database ${db} has ${counted(keys, 'key')}`).join(', ');
  printNote(
    `Redis database ${redis.db} is empty, but ${sizes}. To use database ${fullest.db}, end the Redis URL with /${fullest.db}.`,
  );
  return true;
}

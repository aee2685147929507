import type { OtherDatabase } from '../../../shared/api/overview.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { OWN_PREFIX } from '../../model/mapping/identity.ts';
import type { RedisStore } from '../../stores/redis/store.ts';

/** Keyrow keeps a few keys for each engine, so a database with more than this holds others too. */
const MOST_OWN_KEYS = 1000;

async function holdsOnlyOwnKeys(redis: RedisStore): Promise<boolean> {
  for await (const keys of redis.scan({ count: MOST_OWN_KEYS })) {
    if (keys.some((key) => !key.startsWith(OWN_PREFIX))) return false;
  }
  return true;
}

/** Where the chosen database is empty, the server's others that are not, fullest first. None if it forbids `INFO`. */
export async function otherDatabases(redis: RedisStore): Promise<OtherDatabase[]> {
  if (redis.isCluster) return [];
  const [info] = await redis.batch<Bytes>([['INFO', utf8('keyspace')]]);
  if (typeof info !== 'string') return [];
  const all = Array.from(info.matchAll(/^db(\d+):keys=([1-9]\d*)/gm), ([, db, keys]) => ({
    db: Number(db),
    keys: Number(keys),
  }));
  const others = all.filter(({ db }) => db !== redis.db).sort((a, b) => b.keys - a.keys);
  const here = all.find(({ db }) => db === redis.db)?.keys ?? 0;
  return others.length > 0 && here <= MOST_OWN_KEYS && (await holdsOnlyOwnKeys(redis)) ? others : [];
}

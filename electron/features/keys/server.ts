import type { Bytes } from '../../../shared/bytes.ts';
import type { RedisStore } from '../../stores/redis/store.ts';

/** How many milliseconds the server's clock is ahead of ours; 0 if the account may not ask. */
export async function clockSkew(redis: RedisStore): Promise<number> {
  const [time] = await redis.batch<Bytes[]>([['TIME']]);
  return Array.isArray(time) ? Math.round(Number(time[0]) * 1000 + Number(time[1]) / 1000) - Date.now() : 0;
}

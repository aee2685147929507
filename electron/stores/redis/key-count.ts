import type { RedisStore } from './store.ts';

/** Undefined where `DBSIZE` is forbidden or a master does not answer. */
export async function countKeys(redis: RedisStore): Promise<number | undefined> {
  try {
    const sizes = await Promise.all((await redis.masters()).map((node) => node.call('DBSIZE')));
    return sizes.reduce((sum: number, size) => sum + Number(size), 0);
  } catch {
    return undefined;
  }
}

import type { RedisStore } from './store.ts';

export function isAtLeast({ version }: RedisStore, major: number, minor = 0): boolean {
  const [has = 0, hasMinor = 0] = (version ?? '').split('.').map(Number);
  return has > major || (has === major && hasMinor >= minor);
}

export const hasFieldExpiry = (redis: RedisStore): boolean =>
  redis.flavor === 'valkey' ? isAtLeast(redis, 9) : isAtLeast(redis, 7, 4);

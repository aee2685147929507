import { openStores } from '../workspace/open.ts';
import type { World } from './world.ts';

/** Keyrow's own stores, on the world's servers unless `settings` say otherwise. They close with the world. */
export async function storesOf(world: World, settings = {}) {
  const stores = await openStores({ redis: world.redisUrl, sql: world.sqlUrl, ...settings }, world.host);
  world.onClose(() => stores.close());
  return stores;
}

export async function scanAll(redis, options?) {
  return new Set((await Array.fromAsync(redis.scan(options))).flat());
}

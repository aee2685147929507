import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { isFollowing, type SetCursor } from '../../../shared/engines.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Engine } from './engine.ts';
import type { StampPosition } from './feeds/timestamps.feed.ts';
import { StampSet } from './feeds/timestamps-set.ts';

/** How far each engine that follows this sorted set has saved it, whichever process runs that engine. */
export async function cursorsOf(redis: RedisStore, engines: Engine[], key: Bytes): Promise<SetCursor[]> {
  const set = new StampSet(redis, key);
  const followers = engines.filter(({ settings: { sync } }) => sync.feed === 'timestamps' && utf8(sync.zset) === key);
  return Promise.all(
    followers.map(async (engine) => {
      const { state } = engine.status;
      if (!isFollowing(state)) await engine.readSaved();
      const { checkpoint } = engine;
      const score =
        checkpoint?.feed === 'timestamps' ? (checkpoint.position as StampPosition | null)?.score : undefined;
      const [{ count, oldest }, now] = await Promise.all([set.after(score), set.now()]);
      return {
        mapping: engine.name,
        state,
        score: score?.toString(),
        pending: count,
        lagMs: Math.round(Math.max(0, now - oldest)),
      };
    }),
  );
}

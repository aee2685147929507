import { durationMs } from '../duration.ts';
import { defineRecipe, springBean } from './recipe.ts';

export const once = defineRecipe({
  inputs: { key: 'recipe:seen:payment:9f3a', lifetime: '10m' },
  steps: {
    claim: { commands: ({ key, lifetime }) => [['SET', key, '1', 'NX', 'PX', `${durationMs(lifetime)}`]] },
  },
  inspect: ({ key }) => [['PTTL', key]],
  ioredis: `/** True for exactly one caller per key and window. If the work then fails, delete the key to allow a retry. */
export async function isFirst(redis, key, windowMs) {
  return (await redis.set(key, '1', 'PX', windowMs, 'NX')) !== null;
}
`,
  spring: springBean('Deduplicator', ['java.time.Duration'], {
    methods: `
  /** True for exactly one caller per key and window. If the work then fails, delete the key to allow a retry. */
  public boolean isFirst(String key, Duration window) {
    return Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key, "1", window));
  }`,
  }),
});

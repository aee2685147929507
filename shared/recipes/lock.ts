import { durationMs } from '../duration.ts';
import { defineRecipe, springBean, springScript } from './recipe.ts';
import { RELEASE_LOCK } from './scripts.ts';

export const lock = defineRecipe({
  inputs: { key: 'recipe:lock:order:42', token: 'worker-a', lifetime: '30s' },
  steps: {
    acquire: { commands: ({ key, token, lifetime }) => [['SET', key, token, 'NX', 'PX', `${durationMs(lifetime)}`]] },
    release: { commands: ({ key, token }) => [['EVAL', RELEASE_LOCK, '1', key, token]] },
  },
  inspect: ({ key }) => [
    ['GET', key],
    ['PTTL', key],
  ],
  ioredis: `import { randomUUID } from 'node:crypto';

const RELEASE = \`${RELEASE_LOCK}\`;

/** Resolves to a token, or to null if someone else holds the lock. */
export async function acquire(redis, key, lifetimeMs) {
  const token = randomUUID();
  return (await redis.set(key, token, 'PX', lifetimeMs, 'NX')) ? token : null;
}

/** False means that the lock expired first: the work may have overlapped with another holder's. */
export async function release(redis, key, token) {
  return Number(await redis.eval(RELEASE, 1, key, token)) === 1;
}
`,
  spring: springBean(
    'Locks',
    ['java.time.Duration', 'java.util.List', 'java.util.Optional', 'java.util.UUID', '.script.RedisScript'],
    {
      constants: springScript('RELEASE', 'Long', RELEASE_LOCK),
      methods: `
  /** A token, or nothing if someone else holds the lock. */
  public Optional<String> acquire(String key, Duration lifetime) {
    String token = UUID.randomUUID().toString();
    boolean taken = Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key, token, lifetime));
    return taken ? Optional.of(token) : Optional.empty();
  }

  /** False means that the lock expired first: the work may have overlapped with another holder's. */
  public boolean release(String key, String token) {
    return redis.execute(RELEASE, List.of(key), token) == 1;
  }`,
    },
  ),
});

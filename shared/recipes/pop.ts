import { defineRecipe, springBean } from './recipe.ts';

export const pop = defineRecipe({
  inputs: { key: 'recipe:jobs', member: 'job-1', score: '10' },
  steps: {
    add: { commands: ({ key, member, score }) => [['ZADD', key, score, member]] },
    pop: { commands: ({ key }) => [['ZPOPMIN', key]] },
    popInTransaction: {
      commands: ({ key }) => [
        ['ZRANGE', key, '0', '0', 'WITHSCORES'],
        ['ZREMRANGEBYRANK', key, '0', '0'],
      ],
    },
  },
  inspect: ({ key }) => [['ZRANGE', key, '0', '9', 'WITHSCORES']],
  ioredis: `const entry = ([member, score]) => (member === undefined ? null : { member, score });

/** Takes the member with the lowest score. No two callers get the same one. */
export async function pop(redis, key) {
  return entry(await redis.zpopmin(key));
}

/** The same for servers older than Redis 5. */
export async function popInTransaction(redis, key) {
  const replies = await redis.multi().zrange(key, 0, 0, 'WITHSCORES').zremrangebyrank(key, 0, 0).exec();
  for (const [error] of replies) if (error) throw error;
  return entry(replies[0][1].flat());
}
`,
  spring: springBean(
    'Jobs',
    [
      ...['java.util.List', 'java.util.Optional', 'java.util.Set'],
      ...['.RedisOperations', '.SessionCallback', '.ZSetOperations.TypedTuple'],
    ],
    {
      methods: `
  /** Takes the member with the lowest score. No two callers get the same one. */
  public Optional<TypedTuple<String>> pop(String key) {
    return Optional.ofNullable(redis.opsForZSet().popMin(key));
  }

  /** The same for servers older than Redis 5. The callback keeps all four commands on one connection. */
  @SuppressWarnings("unchecked")
  public Optional<TypedTuple<String>> popInTransaction(String key) {
    List<Object> replies = redis.execute(new SessionCallback<List<Object>>() {
      @Override
      public <K, V> List<Object> execute(RedisOperations<K, V> session) {
        session.multi();
        session.opsForZSet().rangeWithScores((K) key, 0, 0);
        session.opsForZSet().removeRange((K) key, 0, 0);
        return session.exec();
      }
    });
    return ((Set<TypedTuple<String>>) replies.get(0)).stream().findFirst();
  }`,
    },
  ),
});

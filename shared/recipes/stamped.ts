import { defineRecipe, type RecipeStep, springBean, springScript } from './recipe.ts';
import { STAMPED_WRITE } from './scripts.ts';

const inputs = { key: 'recipe:{cart}:42', zset: 'recipe:{cart}:updated', field: 'items', value: '3' };

const step = (action: string): RecipeStep<keyof typeof inputs> => ({
  commands: ({ key, zset, field, value }) => [
    ['EVAL', STAMPED_WRITE, '2', key, zset, action, key, ...(action === 'delete' ? [] : [field, value])],
  ],
});

export const stamped = defineRecipe({
  inputs,
  steps: { insert: step('insert'), update: step('update'), delete: step('delete') },
  inspect: ({ key, zset }) => [
    ['HGETALL', key],
    ['ZREVRANGE', zset, '0', '4', 'WITHSCORES'],
  ],
  ioredis: `const STAMPED_WRITE = \`${STAMPED_WRITE}\`;

/**
 * action is 'insert', 'update', 'upsert' or 'delete'. Resolves to the stamp, or to null if nothing was written.
 * On a cluster, give both keys one hash tag.
 */
export function stampedWrite(redis, zset, action, key, fields = {}) {
  return redis.eval(STAMPED_WRITE, 2, key, zset, action, key, ...Object.entries(fields).flat());
}
`,
  spring: springBean(
    'StampedWrites',
    ['java.util.ArrayList', 'java.util.List', 'java.util.Map', 'java.util.Optional', '.script.RedisScript'],
    {
      constants: springScript('STAMPED_WRITE', 'String', STAMPED_WRITE),
      methods: `
  /**
   * action is "insert", "update", "upsert" or "delete". Returns the stamp, or nothing if nothing was written.
   * On a cluster, give both keys one hash tag.
   */
  public Optional<String> write(String zset, String action, String key, Map<String, String> fields) {
    List<String> args = new ArrayList<>(List.of(action, key));
    fields.forEach((field, value) -> args.addAll(List.of(field, value)));
    return Optional.ofNullable(redis.execute(STAMPED_WRITE, List.of(key, zset), args.toArray()));
  }`,
    },
  ),
});

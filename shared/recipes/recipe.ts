/** A command whose words are text. */
export type Line = readonly string[];

export interface RecipeStep<Input extends string> {
  /** Several commands are sent in one `MULTI`/`EXEC`. The first one's reply tells the outcome. */
  commands(values: Record<Input, string>): Line[];
}

/** A small pattern that stays correct when many clients use it at once. */
export interface Recipe<Input extends string = string, Step extends string = string> {
  /** What a person fills in, each with an example. */
  inputs: Record<Input, string>;
  steps: Record<Step, RecipeStep<Input>>;
  /** Reads that show what the steps left behind. */
  inspect(values: Record<Input, string>): Line[];
  /** An ES module. */
  ioredis: string;
  /** A class for Spring Data Redis, on Java 17. */
  spring: string;
}

export const defineRecipe = <Input extends string, Step extends string>(recipe: Recipe<Input, Step>) => recipe;

/** A Java constant that holds a Lua script. */
export const springScript = (name: string, result: 'Long' | 'String', lua: string): string =>
  `  private static final RedisScript<${result}> ${name} = RedisScript.of("""
${lua.replace(/^/gm, '      ')}
      """, ${result}.class);`;

/** A Spring bean around a `StringRedisTemplate`. An import that starts with a dot is in Spring Data Redis's core. */
export function springBean(name: string, imports: string[], parts: { constants?: string; methods: string }): string {
  const names = [...imports, '.StringRedisTemplate', 'org.springframework.stereotype.Component']
    .map((path) => path.replace(/^\./, 'org.springframework.data.redis.core.'))
    .sort();
  return `${names.map((path) => `import ${path};`).join('\n')}

@Component
public class ${name} {
${parts.constants ? `${parts.constants}\n\n` : ''}  private final StringRedisTemplate redis;

  public ${name}(StringRedisTemplate redis) {
    this.redis = redis;
  }
${parts.methods}
}
`;
}

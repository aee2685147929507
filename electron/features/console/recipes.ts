import type { Exchange, RecipeRun } from '../../../shared/api/console.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Line, Recipe } from '../../../shared/recipes/recipe.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { ConsoleRunner } from './run.ts';

const NOTHING = /^(1\) )?(\(nil\)|\(integer\) 0|\(empty array\))/;

function outcomeOf(exchanges: Exchange[]): RecipeRun['outcome'] {
  const reply = exchanges.at(-1)?.reply ?? '';
  if (exchanges.some(({ failed }) => failed) || reply.startsWith('1) (error)')) return 'failed';
  return NOTHING.test(reply) ? 'declined' : 'done';
}

/** Runs one step on a connection of its own, so that nothing typed in the console affects it. */
export async function runRecipe(
  redis: RedisStore,
  recipe: Recipe,
  stepName: string,
  typed: Record<string, string>,
): Promise<RecipeRun> {
  const step = Object.hasOwn(recipe.steps, stepName) && recipe.steps[stepName];
  if (!step) throw new KeyrowError('invalid', msg('tools.noSuchStep', { stepName }));
  const values = { ...recipe.inputs, ...typed };
  const runner = new ConsoleRunner(redis);
  const send = async (lines: Line[], mode: 'pipeline' | 'transaction') => {
    const exchanges: Exchange[] = [];
    for await (const event of runner.run({ commands: lines.map((line) => line.map(utf8)), mode, confirmed: true })) {
      if (event.type === 'replies') exchanges.push(...event.exchanges);
    }
    return exchanges;
  };
  try {
    const lines = step.commands(values);
    const exchanges = await send(lines, lines.length > 1 ? 'transaction' : 'pipeline');
    return { outcome: outcomeOf(exchanges), exchanges, after: await send(recipe.inspect(values), 'pipeline') };
  } finally {
    runner.client.close();
  }
}

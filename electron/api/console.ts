import { utf8 } from '../../shared/bytes.ts';
import { splitBlock, wordsOf } from '../../shared/console/words.ts';
import { messageOf } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { RECIPES } from '../../shared/recipes/index.ts';
import { commandDocs } from '../features/console/docs.ts';
import { runRecipe } from '../features/console/recipes.ts';
import { handle } from './handle.ts';

export const consoleHandlers = {
  state: handle.console.state.handler(async ({ context }) => {
    const { redis } = context;
    const { db, inTransaction } = context.consoleRunner.client.state;
    const masters = redis.isCluster ? await redis.masters() : [];
    return { db, inTransaction, nodes: masters.map(({ address }) => address) };
  }),

  run: handle.console.run.handler(({ input: { text, ...sending }, context, signal }) => {
    const commands = splitBlock(text);
    context.consoleHistory
      .add(text)
      .catch((error) => context.workspace.host.log(`The console history was not saved: ${messageOf(error)}`));
    return context.consoleRunner.run({ ...sending, commands }, signal);
  }),

  evaluate: handle.console.evaluate.handler(({ input, context, signal }) => {
    const keys = wordsOf(input.keys, msg('tools.scriptKeys'));
    const head = [input.readOnly ? 'EVAL_RO' : 'EVAL', input.script, `${keys.length}`].map(utf8);
    const commands = [[...head, ...keys, ...wordsOf(input.args, msg('tools.scriptArguments'))]];
    return context.consoleRunner.run({ ...input, commands, mode: 'separate' }, signal);
  }),

  cancel: handle.console.cancel.handler(({ context }) => context.consoleRunner.cancel()),

  docs: handle.console.docs.handler(({ context }) => commandDocs(context.redis)),
  history: handle.console.history.handler(({ context }) => context.consoleHistory.read()),
  clearHistory: handle.console.clearHistory.handler(({ context }) => context.consoleHistory.clear()),
};

export const recipesHandlers = {
  run: handle.recipes.run.handler(({ input, context }) =>
    runRecipe(context.redis, RECIPES[input.recipe], input.step, input.values),
  ),
};

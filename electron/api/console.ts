import { utf8 } from '../../shared/bytes.ts';
import { splitBlock, wordsOf } from '../../shared/console/words.ts';
import { messageOf } from '../../shared/errors.ts';
import { consoleOf } from '../features/console/console.ts';
import { commandDocs } from '../features/console/docs.ts';
import { handle } from './handle.ts';

export const consoleHandlers = {
  state: handle.console.state.handler(async ({ context: { session } }) => {
    const { redis } = session.workspace;
    const { db, inTransaction } = consoleOf(session.workspace).runner.client.state;
    const masters = redis.isCluster ? await redis.masters() : [];
    return { db, inTransaction, nodes: masters.map(({ address }) => address) };
  }),

  run: handle.console.run.handler(({ input: { text, ...sending }, context: { session }, signal }) => {
    const { runner, history } = consoleOf(session.workspace);
    const commands = splitBlock(text);
    history.add(text).catch((error) => session.host.log(`The console history was not saved: ${messageOf(error)}`));
    return runner.run({ ...sending, commands }, signal);
  }),

  evaluate: handle.console.evaluate.handler(({ input, context: { session }, signal }) => {
    const keys = wordsOf(input.keys, 'Keys');
    const head = [input.readOnly ? 'EVAL_RO' : 'EVAL', input.script, `${keys.length}`].map(utf8);
    const commands = [[...head, ...keys, ...wordsOf(input.args, 'Arguments')]];
    return consoleOf(session.workspace).runner.run({ ...input, commands, mode: 'separate' }, signal);
  }),

  cancel: handle.console.cancel.handler(({ context }) => consoleOf(context.session.workspace).runner.cancel()),

  docs: handle.console.docs.handler(({ context }) => commandDocs(context.session.workspace.redis)),
  history: handle.console.history.handler(({ context }) => consoleOf(context.session.workspace).history.read()),
  clearHistory: handle.console.clearHistory.handler(({ context }) =>
    consoleOf(context.session.workspace).history.clear(),
  ),
};

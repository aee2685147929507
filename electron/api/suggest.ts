import { handle } from './handle.ts';

export const suggestHandlers = {
  list: handle.suggest.list.handler(({ input, context }) => context.suggest(input.again)),
};

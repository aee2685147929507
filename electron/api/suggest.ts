import { suggestionsFor } from '../features/suggest/suggestions.ts';
import { handle } from './handle.ts';

export const suggestHandlers = {
  list: handle.suggest.list.handler(({ input, context }) => suggestionsFor(context.session.workspace, input.again)),
};

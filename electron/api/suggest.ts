import { handle } from './handle.ts';

export const suggestHandlers = {
  list: handle.suggest.list.handler(({ input: { again }, context: { firstComparison, suggest } }) =>
    // A first comparison makes the search, so that the two share one scan.
    suggest(firstComparison.start(again) ? undefined : again),
  ),
};

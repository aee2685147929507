import { handle } from './handle.ts';

export const watchHandlers = {
  start: handle.watch.start.handler(({ input, context }) => context.watches.start(input.mapping)),

  stop: handle.watch.stop.handler(({ input, context }) => context.watches.stop(input.mapping)),

  states: handle.watch.states.handler(({ context: { watches }, signal }) =>
    watches.changed.follow(() => watches.states, signal),
  ),

  explain: handle.watch.explain.handler(({ input, context }) => context.watches.explain(input.mapping, input.ref)),
};

import { watchesOf } from '../features/watch/watches.ts';
import { handle } from './handle.ts';

export const watchHandlers = {
  start: handle.watch.start.handler(({ input, context }) => watchesOf(context.session.workspace).start(input.mapping)),

  stop: handle.watch.stop.handler(({ input, context }) => watchesOf(context.session.workspace).stop(input.mapping)),

  states: handle.watch.states.handler(({ context, signal }) => {
    const watches = watchesOf(context.session.workspace);
    return watches.changed.follow(() => watches.states, signal);
  }),

  explain: handle.watch.explain.handler(({ input, context }) =>
    watchesOf(context.session.workspace).explain(input.mapping, input.ref),
  ),
};

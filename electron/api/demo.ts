import { handleInSession } from './handle.ts';

export const demoHandlers = {
  state: handleInSession.demo.state.handler(({ context, signal }) => context.demo.follow(signal)),
  start: handleInSession.demo.start.handler(({ context }) => context.demo.start()),
  setTraffic: handleInSession.demo.setTraffic.handler(({ context, input }) => context.demo.setTraffic(input.on)),
  setBug: handleInSession.demo.setBug.handler(({ context, input }) => context.demo.setBug(input.bug, input.on)),
};

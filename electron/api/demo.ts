import { demoOf } from '../features/demo/demo.ts';
import { handle } from './handle.ts';

export const demoHandlers = {
  state: handle.demo.state.handler(({ context, signal }) => demoOf(context.session).follow(signal)),
  start: handle.demo.start.handler(({ context }) => demoOf(context.session).start()),
  setTraffic: handle.demo.setTraffic.handler(({ context, input }) => demoOf(context.session).setTraffic(input.on)),
  setBug: handle.demo.setBug.handler(({ context, input }) => demoOf(context.session).setBug(input.bug, input.on)),
};

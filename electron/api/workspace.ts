import { handle } from './handle.ts';

export const workspaceHandlers = {
  state: handle.workspace.state.handler(({ context, signal }) => context.session.follow(signal)),
  close: handle.workspace.close.handler(({ context }) => context.session.close()),
};

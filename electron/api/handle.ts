import { implement } from '@orpc/server';
import * as contract from '../../shared/api/index.ts';
import type { Demo } from '../features/demo/demo.ts';
import type { Session } from '../workspace/session.ts';
import type { Services } from './services.ts';

/** Starts a handler that needs no open workspace. */
export const handleInSession = implement({ ...contract }).$context<{
  session: Session;
  demo: Demo;
  services(): Services;
}>();

/** Starts a handler whose context has the open workspace's services: `handle.keys.rows.handler(({ context }) => ...)`. */
export const handle = handleInSession.use(({ context, next }) => next({ context: context.services() }));

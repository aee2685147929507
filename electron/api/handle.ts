import { implement } from '@orpc/server';
import { contract } from '../../shared/api/index.ts';
import type { Session } from '../workspace/session.ts';

/** Starts every handler: `handle.keys.scan.handler(({ input, context, signal }) => ...)`. */
export const handle = implement(contract).$context<{ session: Session }>();

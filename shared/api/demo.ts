import { oc } from '@orpc/contract';
import { z } from 'zod';
import { KNOWN_CAUSES } from '../findings.ts';
import type { Message } from '../messages/message.ts';
import { streamOf } from './common.ts';

export const DEMO_BUGS = [...KNOWN_CAUSES, 'line-changed'] as const;
export type DemoBug = (typeof DEMO_BUGS)[number];

/** The mapping whose records a bug leaves stale. */
export const mappingOfBug = (bug: DemoBug) => (bug === 'line-changed' ? 'invoices' : 'products');

export type DemoState =
  | { phase: 'off' }
  | {
      phase: 'starting';
      step: 'finding' | 'starting' | 'filling';
      /** What is being fetched, and where to. */
      notice?: Message;
    }
  | {
      phase: 'open';
      traffic: boolean;
      /** Those that are switched on. */
      bugs: DemoBug[];
      /** Why the traffic stopped by itself. */
      trafficError?: Message;
    };

export const demoContract = {
  /** Now, then at each change. */
  state: oc.output(streamOf<DemoState>()),
  /** Opens a fresh sample shop in place of the open workspace. Leaving it removes its servers. */
  start: oc,
  setTraffic: oc.input(z.object({ on: z.boolean() })),
  /** Runs clients of the shop's own that leave a record stale in that way every two seconds. */
  setBug: oc.input(z.object({ bug: z.enum(DEMO_BUGS), on: z.boolean() })),
};

import { oc } from '@orpc/contract';
import { z } from 'zod';
import { KNOWN_CAUSES, type KnownCause } from '../findings.ts';
import { streamOf } from './common.ts';

export type DemoState =
  | { phase: 'off' }
  | {
      phase: 'starting';
      step: 'finding' | 'starting' | 'filling';
      /** What is being fetched, and where to. */
      notice?: string;
    }
  | {
      phase: 'open';
      traffic: boolean;
      /** Those that are switched on. */
      bugs: KnownCause[];
      /** Why the traffic stopped by itself. */
      trafficError?: string;
    };

export const demoContract = {
  /** Now, then at each change. */
  state: oc.output(streamOf<DemoState>()),
  /** Opens a fresh sample shop in place of the open workspace. Leaving it removes its servers. */
  start: oc,
  setTraffic: oc.input(z.object({ on: z.boolean() })),
  /** Runs clients of the shop's own that leave a product stale in that way every two seconds. */
  setBug: oc.input(z.object({ bug: z.enum(KNOWN_CAUSES), on: z.boolean() })),
};

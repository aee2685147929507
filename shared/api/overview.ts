import { oc } from '@orpc/contract';
import { z } from 'zod';
import type { Bytes } from '../bytes.ts';
import { streamOf } from './common.ts';

/** One interval, summed over the masters. Null is not known: no lookups, no answer, or a counter that was reset. */
export interface MetricSample {
  at: number;
  hitRate: number | null;
  commandsPerSecond: number | null;
  evictionsPerSecond: number | null;
  memory: number | null;
  clients: number | null;
}

export interface Metrics {
  samples: MetricSample[];
  keys?: number;
  /** Absent where there is no limit. */
  maxMemory?: number;
  evictionPolicy?: string;
  /** Why the latest sample is missing. `denied` will not pass by itself. */
  problem?: { denied: boolean; message: string };
}

export interface PrefixUsage {
  /** With its separator. Empty for keys that have none; absent for the sum of the smallest prefixes. */
  prefix?: Bytes;
  keys: number;
  bytes: number;
  withoutTtl: number;
}

export const ADVICE_KINDS = [
  'lockWithoutTtl',
  'cacheWithoutTtl',
  'oversized',
  'oddOneOut',
  'longKey',
  'crypticKey',
] as const;
export type AdviceKind = (typeof ADVICE_KINDS)[number];

export interface AdviceExample {
  key: Bytes;
  label: string;
  /** The size of an oversized value, or the length of a long key. */
  bytes?: number;
  /** For a key that breaks a pattern: the shape that its neighbours have, or else their type and its own. */
  usual?: string;
  type?: string;
}

export interface Advice {
  kind: AdviceKind;
  count: number;
  examples: AdviceExample[];
}

export interface Survey {
  /** Only `done` covers every key. */
  phase: 'running' | 'done' | 'sampled' | 'cancelled' | 'failed';
  error?: string;
  startedAt: number;
  /** Keys looked at, and keys in the database where the server tells. */
  seen: number;
  total?: number;
  /** Largest first. */
  prefixes: PrefixUsage[];
  advice: Advice[];
  /** Commands that the server forbids, whose figures are left out. */
  forbidden: string[];
}

export const overviewContract = {
  /** The last few minutes. The server is asked only while someone follows. */
  metrics: oc.output(streamOf<Metrics>()),
  /** The latest look at the keys, starting a sample if there has been none. */
  survey: oc.output(streamOf<Survey>()),
  startSurvey: oc.input(z.object({ all: z.boolean() })),
  cancelSurvey: oc,
};

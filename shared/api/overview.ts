import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Bytes } from '../bytes.ts';
import type { Message } from '../messages/message.ts';
import type { MappingSettings } from '../settings/mapping.ts';
import type { Suggestion } from '../suggestions.ts';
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
  problem?: { denied: boolean; message: Message };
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
  error?: Message;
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

/** Keys whose names are alike but for their ids. */
export interface KeyFamily {
  /** A glob that each of them matches, whose only wildcard is `*`. */
  pattern: string;
  keys: number;
  example: Bytes;
  /** The mapping that compares them. */
  mapping?: string;
  /** Why none does, as far as is known. It comes once the scan has ended. */
  reason?: Message;
  /** The way to have them compared: a mapping to accept, one to mend, or the start of a new one. */
  suggestion?: Suggestion;
  brokenMapping?: string;
  draft?: Partial<MappingSettings>;
}

/** Which keys are compared. Keyrow's own are left out, and each other key is in exactly one family. */
export interface Coverage {
  /** Every key was seen. */
  complete: boolean;
  startedAt: number;
  /** Largest first. */
  families: KeyFamily[];
}

export const keysIn = (families: KeyFamily[]): number => families.reduce((sum, { keys }) => sum + keys, 0);

export interface OtherDatabase {
  db: number;
  keys: number;
}

export const overviewContract = {
  /** Scans every key's name, and ends with the whole result. That of a long scan is kept until `again`, or a mapping changes. */
  coverage: oc.input(z.object({ again: z.boolean() })).output(streamOf<Coverage>()),
  /** Where the chosen Redis database is empty, the server's others that are not, fullest first. */
  otherDatabases: oc.output(type<OtherDatabase[]>()),
  /** The last few minutes. The server is asked only while someone follows. */
  metrics: oc.output(streamOf<Metrics>()),
  /** The latest look at the keys, starting a sample if there has been none. */
  survey: oc.output(streamOf<Survey>()),
  startSurvey: oc.input(z.object({ all: z.boolean() })),
  cancelSurvey: oc,
};

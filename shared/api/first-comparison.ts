import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Counts, driftCount, type Finding, type RecordView, recordRefSchema } from '../findings.ts';
import type { Message } from '../messages/message.ts';
import type { MappingSettings } from '../settings/mapping.ts';
import { DEPTHS } from '../suggestions.ts';
import { type Page, pageSchema, settleMsSchema, streamOf } from './common.ts';
import type { CompareState } from './compare.ts';
import type { Coverage } from './overview.ts';

/** The comparison that a workspace without mappings makes by itself, of the ones that are suggested. */
export interface FirstComparisonState {
  /** `offered`: Redis holds too many keys to read them unasked. Only `done` covers every suggested mapping. */
  phase: 'searching' | 'offered' | 'comparing' | 'done' | 'cancelled' | 'failed';
  error?: Message;
  startedAt: number;
  /** The keys in Redis, where that is known, and those of them that were compared. */
  keys?: number;
  checked: number;
  /** Of records, over all the mappings. */
  counts: Counts;
  mappings: { name: string; settings: MappingSettings; state?: CompareState }[];
  /** The search for mappings ran out of time, so there may be more. */
  cutShort: boolean;
  coverage?: Coverage;
  /** Differs whenever the findings do. */
  revision: number;
}

/** Whether every key was compared, with all that it holds, and is equal. */
export const isAllEqual = ({ phase, keys, checked, counts, mappings }: FirstComparisonState): boolean =>
  phase === 'done' &&
  checked === keys &&
  counts.equal > 0 &&
  driftCount(counts) + counts.unsettled === 0 &&
  mappings.every(({ state }) => state?.phase === 'done' && state.notCompared.length === 0);

export type MappedFinding = Finding & { mapping: string };

export const firstComparisonContract = {
  /** Now, then at each change. It begins if it has not, and outlives the page. Null once a mapping is saved. */
  state: oc.output(streamOf<FirstComparisonState | null>()),
  /** Searches and compares afresh, however many keys there are. */
  restart: oc.input(z.object({ depth: z.enum(DEPTHS), settleMs: settleMsSchema })),
  cancel: oc,
  /** The drift, a mapping at a time. */
  findings: oc.input(z.object({ page: pageSchema })).output(type<Page<MappedFinding>>()),
  record: oc.input(z.object({ mapping: z.string(), ref: recordRefSchema })).output(type<RecordView>()),
  /** Saves the mappings. Their comparisons stay, and go on if they are running. */
  keep: oc,
};

import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { bytesSchema } from '../bytes.ts';
import {
  CAUSES,
  type Counts,
  type DriftPatterns,
  type Finding,
  type RecordRef,
  type RecordView,
  recordRefSchema,
  STATUSES,
} from '../findings.ts';
import { readerSchema } from '../language.ts';
import type { Message } from '../messages/message.ts';
import { sortSchema } from '../sorting.ts';
import { type Page, pageSchema, settleMsSchema, streamOf } from './common.ts';

export interface CompareState {
  /** Only `done` covers every record. */
  phase: 'running' | 'done' | 'cancelled' | 'failed';
  error?: Message;
  startedAt: number;
  endedAt?: number;
  counts: Counts;
  /** From 0 to 1, estimated. */
  progress: number;
  /** Suspects that proved equal when read again. */
  settled: number;
  patterns: DriftPatterns;
  /**
   * The sorted paths of cached data that nothing checked. One that ends in `[]` is a list whose items were checked, but
   * not which rows belong in it.
   */
  notCompared: string[];
  /** What a reader must know, such as that the SQL server is a replica. */
  notes: Message[];
  /** Grows whenever the findings change. */
  revision: number;
}

const mapping = z.object({ mapping: z.string() });

const findingFilterSchema = z.object({
  /** Equal records are not all kept: `equal` lists a sample. */
  statuses: z.array(z.enum(STATUSES)),
  column: z.string().optional(),
  cause: z.enum(CAUSES).optional(),
  /** Literal text in the key or member. */
  search: z.string().optional(),
});
export type FindingFilter = z.infer<typeof findingFilterSchema>;

export const FINDING_SORTS = ['status', 'key', 'field', 'redis', 'sql', 'ttl'] as const;
const findingSortSchema = sortSchema(FINDING_SORTS);
export type FindingSort = z.infer<typeof findingSortSchema>;

const listing = mapping.extend({ filter: findingFilterSchema, sort: findingSortSchema.optional() });

export const compareContract = {
  /** Starts a comparison that outlives the page, replacing the mapping's last one. */
  start: oc.input(mapping.extend({ settleMs: settleMsSchema })),
  /** The same for every mapping, on one scan of Redis. */
  startAll: oc.input(z.object({ settleMs: settleMsSchema })),
  cancel: oc.input(mapping),
  /** Compares the records that are listed as drift again, without a pass, and resolves when that is done. */
  recheck: oc.input(mapping),
  /** The latest comparison of each mapping that has one: now, then at each change. Editing a mapping drops its entry. */
  states: oc.output(streamOf<Record<string, CompareState>>()),
  /** In the order found, so rows keep their place while more arrive. So do sorted ones while they are `held`. */
  findings: oc.input(listing.extend({ page: pageSchema, held: z.boolean().optional() })).output(type<Page<Finding>>()),
  /** Those of `refs` that are listed as drift now. */
  drifting: oc.input(mapping.extend({ refs: z.array(recordRefSchema) })).output(type<RecordRef[]>()),
  record: oc.input(mapping.extend({ ref: recordRefSchema })).output(type<RecordView>()),
  /** The records, in any mapping, that a typed key, member or id names. A composite id is typed with commas. */
  lookUp: oc.input(z.object({ text: z.string().min(1) })).output(type<RecordView[]>()),
  /** The records, in any mapping, that lie at a key, or at a field or member of it. */
  atKey: oc.input(z.object({ key: bytesSchema, member: bytesSchema.optional() })).output(type<RecordView[]>()),
  /** The file's text, in pieces. Only the HTML report follows `reader`: scripts read the others. */
  export: oc
    .input(listing.extend({ format: z.enum(['csv', 'json', 'html']), reader: readerSchema.optional() }))
    .output(streamOf<string>()),
  /** One HTML report of all the drift of these mappings. */
  report: oc.input(z.object({ mappings: z.array(z.string()).min(1), reader: readerSchema })).output(type<string>()),
};

import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { bytesSchema } from '../bytes.ts';
import type { Check, CounterGrid, EngineStatus, Parked, PassPreview, Sample, SetCursor } from '../engines.ts';
import { ANSWERS, PLANNED_CHOICES } from '../engines.ts';
import { sortSchema } from '../sorting.ts';
import { type Page, pageSchema, streamOf } from './common.ts';
import type { PlanningEvent } from './plans.ts';

type PreviewEvent = { type: 'progress'; progress: number } | { type: 'preview'; preview: PassPreview };

export const PARKED_SORTS = ['label', 'reason', 'at'] as const;

const mapping = z.object({ mapping: z.string() });

export const syncContract = {
  /** The engine of each mapping that has a `sync` block: now, then at each change. */
  states: oc.output(streamOf<Record<string, EngineStatus>>()),
  /** The last few minutes, oldest first. */
  samples: oc.input(mapping).output(streamOf<Sample[]>()),
  preflight: oc.input(mapping).output(type<Check[]>()),
  preview: oc.input(mapping).output(streamOf<PreviewEvent>()),
  /** Adds these flags to `notify-keyspace-events` on every master, keeping those that are set. */
  addNotificationFlags: oc.input(z.object({ flags: z.string().regex(/^[Kg$lshzxet]+$/) })),
  /** Starts an engine that outlives the page, or makes a held one look again. */
  start: oc.input(
    mapping.extend({
      /** Lets it past the hold of the latest preview: for the records shown, or with `coversLater` for any. */
      release: z.object({ preview: z.string(), coversLater: z.boolean().optional() }).optional(),
      /** Holds until the workspace is closed or the mapping changes. */
      allowReplica: z.boolean().optional(),
    }),
  ),
  stop: oc.input(mapping),
  /** A full pass now. A stopped engine catches up and stops again. */
  runNow: oc.input(mapping),
  parked: oc
    .input(mapping.extend({ page: pageSchema, sort: sortSchema(PARKED_SORTS).optional() }))
    .output(type<Page<Parked>>()),
  /** Tries parked records again and clears parked messages after a full pass. Without `ids`, all of them. */
  retry: oc.input(mapping.extend({ ids: z.array(z.string()).optional() })),
  /** The parked records that wait for a person. */
  questions: oc.input(mapping).output(type<Pick<Parked, 'id' | 'asks'>[]>()),
  /** Makes a choice for those of these parked records that offer it. The engine carries it out, now or as it starts. */
  answer: oc.input(mapping.extend({ ids: z.array(z.string()), choice: z.enum(ANSWERS) })),
  planChoice: oc
    .input(mapping.extend({ ids: z.array(z.string()), choice: z.enum(PLANNED_CHOICES) }))
    .output(streamOf<PlanningEvent>()),
  /** The engines that follow this sorted set, about once a second. Ends after one empty list if there are none. */
  cursors: oc.input(z.object({ key: bytesSchema })).output(streamOf<SetCursor[]>()),
  counters: oc.input(mapping).output(type<CounterGrid>()),
};

import { z } from 'zod';
import { durationSchema, positiveDurationSchema } from '../duration.ts';

const deletes = z.union([z.boolean(), z.literal('cascade')]).optional();
const polling = { overlap: durationSchema.optional(), every: positiveDurationSchema.optional() };

export const feedSchema = z.discriminatedUnion('feed', [
  z.strictObject({ feed: z.literal('keyspace'), deletes }),
  z.strictObject({ feed: z.literal('timestamps'), zset: z.string().min(1), ...polling, deletes }),
  z.strictObject({ feed: z.literal('binlog') }),
  z.strictObject({ feed: z.literal('poll'), column: z.string().min(1), ...polling }),
  z.strictObject({
    feed: z.literal('schedule'),
    cron: z.string().optional(),
    every: positiveDurationSchema.optional(),
  }),
]);

export type FeedSettings = z.infer<typeof feedSchema>;

import { z } from 'zod';
import { zodMsg } from '../messages/message.ts';
import { appearance, redisSchema, sqlSchema } from './connection.ts';
import { mappingSchema } from './mapping.ts';

export const workspaceSchema = z.strictObject({
  version: z.literal(1),
  ...appearance,
  redis: redisSchema,
  sql: sqlSchema.optional(),
  rateLimit: z
    .int(zodMsg('settings.badRateLimit'))
    .min(1)
    .optional()
    .describe('Records a second that comparing, repairing and engines may read or write, together'),
  mappings: z.record(z.string(), mappingSchema).default({}),
});

export type WorkspaceSettings = z.infer<typeof workspaceSchema>;

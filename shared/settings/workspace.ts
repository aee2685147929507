import { z } from 'zod';
import { appearance, redisSchema, sqlSchema } from './connection.ts';
import { mappingSchema } from './mapping.ts';

export const workspaceSchema = z.strictObject({
  version: z.literal(1),
  ...appearance,
  redis: redisSchema,
  sql: sqlSchema.optional(),
  mappings: z.record(z.string(), mappingSchema).default({}),
});

export type WorkspaceSettings = z.infer<typeof workspaceSchema>;

import { z } from 'zod';

/** Codec names. A chain such as `gzip+java` lists the outermost first. */
export const encodingSchema = z.strictObject({
  key: z.string().optional(),
  field: z.string().optional(),
  value: z.string().optional(),
});

import { z } from 'zod';

const connection = z.union([z.string(), z.strictObject({ url: z.string(), readOnly: z.boolean().optional() })]);

export const redisSchema = connection;
export const sqlSchema = connection;

import { z } from 'zod';
import { type Bytes, textOf, utf8 } from '../../../../shared/bytes.ts';
import { scoreSchema, streamIdSchema } from '../../../../shared/keys/values.ts';

/** In a file, bytes are text where they are UTF-8, and otherwise `{ "base64": ... }`. */
const bytes = z.codec(z.union([z.string(), z.strictObject({ base64: z.base64() })]), z.custom<Bytes>(), {
  decode: (stored) => (typeof stored === 'string' ? utf8(stored) : (atob(stored.base64) as Bytes)),
  encode: (raw) => textOf(raw) ?? { base64: btoa(raw) },
});

const pairs = z.array(z.tuple([bytes, bytes])).min(1);
const count = z.string().regex(/^\d+$/);

const groupSchema = z.object({
  name: bytes,
  lastDelivered: streamIdSchema,
  entriesRead: count.optional(),
  consumers: z.array(bytes),
  pending: z.array(z.object({ id: streamIdSchema, consumer: bytes, deliveredAt: z.int(), deliveries: z.int().min(0) })),
});
export type Group = z.infer<typeof groupSchema>;

/** All that a key holds, in terms that any server can be given back: no `RESTORE` is needed but for a module's type. */
const contentsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('string'), value: bytes }),
  z.object({
    type: z.literal('hash'),
    pairs,
    fieldsExpireAt: z.array(z.tuple([bytes, z.int().positive()])).optional(),
  }),
  z.object({ type: z.enum(['list', 'set']), items: z.array(bytes).min(1) }),
  z.object({ type: z.literal('zset'), scored: z.array(z.tuple([bytes, scoreSchema])).min(1) }),
  z.object({
    type: z.literal('stream'),
    entries: z.array(z.tuple([streamIdSchema, pairs])),
    lastId: streamIdSchema,
    entriesAdded: count.optional(),
    maxDeletedId: streamIdSchema.optional(),
    groups: z.array(groupSchema),
  }),
  z.object({ type: z.literal('module'), name: z.string(), dump: bytes }),
]);
export type Contents = z.infer<typeof contentsSchema>;
export type StreamContents = Extract<Contents, { type: 'stream' }>;

/** A whole key. It serves as a before-image, as what is copied, and as a line of an export. */
export const imageSchema = z.object({
  key: bytes,
  expiresAt: z.number().positive().optional(),
  contents: contentsSchema,
});
export type Image = z.infer<typeof imageSchema>;

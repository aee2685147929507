import { z } from 'zod';
import { type Bytes, bytesSchema } from '../bytes.ts';
import { type Message, zodMsg } from '../messages/message.ts';
import { scoreSchema, streamIdSchema } from './values.ts';

const milliseconds = z.int(zodMsg('input.expiryTooFarAway')).positive(zodMsg('input.expiryTooSoon'));

/** Counted from the write, or a moment in epoch milliseconds. Null is no expiry. */
export const expirySchema = z.union([z.object({ inMs: milliseconds }), z.object({ at: milliseconds })]).nullable();
export type Expiry = z.infer<typeof expirySchema>;

const pairsSchema = z
  .array(z.tuple([bytesSchema, bytesSchema]))
  .min(1)
  .max(200, zodMsg('input.tooManyAtOnce'));
const index = z.int().min(0);

const edit = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), key: bytesSchema, ...shape });

/** The first contents of a new key. */
const contentsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('string'), value: bytesSchema }),
  z.object({ type: z.literal('hash'), pairs: pairsSchema }),
  z.object({ type: z.literal('stream'), pairs: pairsSchema }),
  z.object({ type: z.enum(['list', 'set']), items: z.array(bytesSchema).min(1) }),
  z.object({ type: z.literal('zset'), scored: z.array(z.tuple([bytesSchema, scoreSchema])).min(1) }),
]);
export type NewContents = z.infer<typeof contentsSchema>;

/** `before` is what the user saw. If the server holds anything else, the edit is a conflict and writes nothing. */
export const editSchema = z.discriminatedUnion('kind', [
  edit('create', { contents: contentsSchema, expiry: expirySchema }),
  edit('rename', { to: bytesSchema }),
  edit('copy', { to: bytesSchema }),
  edit('expire', { expiry: expirySchema }),
  edit('setString', { before: bytesSchema, value: bytesSchema }),
  edit('increment', { by: z.string().regex(/^-?\d+(\.\d+)?$/, zodMsg('input.badStep')) }),
  edit('setField', { field: bytesSchema, before: bytesSchema.nullable(), value: bytesSchema }),
  edit('renameField', { field: bytesSchema, to: bytesSchema }),
  edit('removeField', { field: bytesSchema, before: bytesSchema }),
  edit('expireField', { field: bytesSchema, expiry: expirySchema }),
  edit('push', { end: z.enum(['head', 'tail']), value: bytesSchema }),
  edit('setItem', { index, before: bytesSchema, value: bytesSchema }),
  edit('removeItem', { index, before: bytesSchema }),
  edit('addMember', { member: bytesSchema }),
  edit('renameMember', { member: bytesSchema, to: bytesSchema }),
  edit('removeMember', { member: bytesSchema }),
  edit('setScore', { member: bytesSchema, before: scoreSchema.nullable(), score: scoreSchema }),
  edit('renameScored', { member: bytesSchema, to: bytesSchema }),
  edit('removeScored', { member: bytesSchema, before: scoreSchema }),
  edit('addEntry', { id: streamIdSchema.optional(), pairs: pairsSchema }),
  edit('removeEntry', { id: streamIdSchema }),
  edit('createGroup', { group: bytesSchema, from: z.enum(['start', 'end']) }),
  edit('removeGroup', { group: bytesSchema }),
  edit('acknowledge', { group: bytesSchema, id: streamIdSchema }),
]);
export type Edit = z.infer<typeof editSchema>;
export type EditOf<Kind extends Edit['kind']> = Extract<Edit, { kind: Kind }>;

/** What an edit needs the user's word for: to replace another key, to have no way back, or to remove what has changed. */
export const consentSchema = z.enum(['replace', 'noUndo', 'asItIs']);
export type Consent = z.infer<typeof consentSchema>;

/** Either the run to undo, or a question, in which case nothing was written. */
export type EditResult = { run: string } | { ask: Consent; reason: Message };

export const setStringsSchema = z.object({
  pairs: pairsSchema,
  /** `NX`: only if none of the keys exists. `XX`: only if all do. */
  condition: z.enum(['NX', 'XX']).optional(),
  expiry: z.union([expirySchema, z.literal('keep')]),
});
export type SetStrings = z.infer<typeof setStringsSchema>;

export interface SetStringsResult {
  /** Null if the condition did not hold, so that nothing was written. */
  run: string | null;
  /** What each key held, as `SET ... GET` gives it. */
  previous: (Bytes | null)[];
}

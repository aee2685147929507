import { z } from 'zod';
import { type Bytes, bytesSchema } from '../bytes.ts';
import { type Message, msg, zodMsg } from '../messages/message.ts';
import { chainSchema } from '../settings/encoding.ts';

const COLLECTION_TYPES = ['hash', 'list', 'set', 'zset', 'stream'] as const;
export const KEY_TYPES = ['string', ...COLLECTION_TYPES] as const;
export type CollectionType = (typeof COLLECTION_TYPES)[number];
export type KeyType = (typeof KEY_TYPES)[number];

/** False for a module's type. */
export const isKeyType = (type: string): type is KeyType => KEY_TYPES.some((known) => known === type);

/** Bytes as one bounded line for people. */
export interface Cell {
  text: string;
  /** The encoding that was taken off, or `bytes` where `text` is escaped. Absent for plain text. */
  mark?: string;
}

export interface KeyInfo {
  name: Cell;
  /** As the server names it; `none` if there is no such key. */
  type: string;
  /** Epoch milliseconds on the backend's clock. */
  expiresAt?: number;
  /** Bytes of a string, or elements of a collection. */
  length?: number;
  memory?: number;
  /** Whether this hash's fields can expire on this server. */
  fieldExpiry: boolean;
}

/** A score, or a bound for scores, as Redis reads it. */
export const scoreSchema = z
  .string()
  .trim()
  .regex(/^[+-]?(inf|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/i, { error: zodMsg('input.badScore'), abort: true })
  .refine(
    (score) =>
      /inf/i.test(score) || (Number.isFinite(Number(score)) && (Number(score) !== 0 || !/^[^e]*[1-9]/i.test(score))),
    zodMsg('input.scoreOutOfRange'),
  );

export const streamIdSchema = z.string().regex(/^\d+(-\d+)?$/, zodMsg('input.badEntryId'));

export const entryQuerySchema = z.object({
  key: bytesSchema,
  type: z.enum(COLLECTION_TYPES),
  /** Literal text in a field, member or value, as stored or as decoded. */
  search: z.string().default(''),
  /** From the end of a list, sorted set or stream. */
  descending: z.boolean().default(false),
  /** Inclusive bounds: scores of a sorted set, or epoch milliseconds of a stream. */
  min: scoreSchema.optional(),
  max: scoreSchema.optional(),
  decoders: z.object({ field: chainSchema.optional(), value: chainSchema.optional() }).default({}),
  /** `next` of the page before. */
  cursor: z.string().optional(),
});
export type EntryQuery = z.infer<typeof entryQuerySchema>;

/** One element of a collection. */
export interface Entry {
  /** What actions address: a field, a member, a list's index or a stream entry's id. */
  id: Bytes;
  name: Cell;
  value?: Cell;
  score?: string;
  /** Of a hash field. */
  ttlMs?: number;
  /** Of a list's item, whose index is another's as soon as the list moves. */
  digest?: string;
}

export interface EntryPage<Row = Entry> {
  /** A hash or a set may repeat an entry of an earlier page. */
  entries: Row[];
  /** Absent on the last page. A search may give an empty page that is not the last. */
  next?: string;
}

/** Where a single value lies. With an entry's `digest`, reading any other item there is a conflict. */
export const placeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('string'), key: bytesSchema }),
  z.object({ type: z.literal('hash'), key: bytesSchema, field: bytesSchema }),
  z.object({ type: z.literal('list'), key: bytesSchema, index: z.int().min(0), digest: z.string().optional() }),
]);
export type Place = z.infer<typeof placeSchema>;

/** The whole value, or only its start if `size` is more than the length of `bytes`. */
export interface StoredValue {
  bytes: Bytes;
  size: number;
}

export interface DecodedValue {
  encoding: string;
  text: string;
  /** Whether `text` is a structure written as JSON. */
  structured: boolean;
  /** Why it cannot be edited in this form. */
  readOnly?: Message;
}

export interface StreamGroup {
  id: Bytes;
  name: Cell;
  lastDelivered: string;
  pending: number;
  /** Entries not yet delivered, where the server can tell. */
  lag?: number;
  consumers: { name: Cell; pending: number; idleMs: number }[];
}

export interface PendingEntry {
  id: string;
  consumer: Cell;
  idleMs: number;
  deliveries: number;
}

const NAMES: Record<string, Message> = {
  string: msg('keys.typeString'),
  hash: msg('keys.typeHash'),
  list: msg('keys.typeList'),
  set: msg('keys.typeSet'),
  zset: msg('keys.typeZset'),
  stream: msg('keys.typeStream'),
};

/** A key's type inside a message. A module's type keeps the name that Redis gives it. */
export const typeName = (type: string): Message => NAMES[type] ?? type;

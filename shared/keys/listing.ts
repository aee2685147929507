import { z } from 'zod';
import { type Bytes, bytesSchema } from '../bytes.ts';
import { type Message, zodMsg } from '../messages/message.ts';
import { chainSchema } from '../settings/encoding.ts';
import type { Cell } from './values.ts';

export const keyFilterSchema = z.object({
  /** Text anywhere in the key, taken literally, unless `glob` is set. */
  search: z.string(),
  glob: z.boolean(),
  type: z.string().optional(),
  /** How key names are decoded. Without it, only encodings with a certain header are. */
  decoder: chainSchema.optional(),
  /** Whether to listen for keys that come and go. */
  live: z.boolean(),
});
export type KeyFilter = z.infer<typeof keyFilterSchema>;

export interface ListingState {
  id: string;
  /** Only `done` covers every key: in any other phase, counts are partial. */
  phase: 'scanning' | 'done' | 'stopped' | 'failed';
  error?: Message;
  found: number;
  /** Keys in the database when the scan began, if the account may ask. */
  databaseSize?: number;
  /**
   * `live`: notifications keep it up to date. `silent`: none has been heard, and the account may not ask whether they
   * are on. `disabled`: the server sends none. `missed`: the subscription broke. `off`: it was not asked to listen.
   */
  updates: 'live' | 'silent' | 'disabled' | 'missed' | 'off';
  /** The notification flags that the server lacks. */
  missingFlags?: string;
  /** Grows whenever keys come, go or change. */
  revision: number;
}

export const arrangementSchema = z.object({
  /** Null gives a flat list. */
  separator: z.string().regex(/^\D+$/, zodMsg('input.badSeparator')).nullable(),
  /** Whether folders are open unless toggled. */
  expanded: z.boolean(),
  /** The prefixes of the folders that are the other way. */
  toggled: z.array(bytesSchema),
});
export type Arrangement = z.infer<typeof arrangementSchema>;

export interface FolderRow {
  kind: 'folder';
  prefix: Bytes;
  name: Cell;
  depth: number;
  count: number;
  open: boolean;
}

export interface KeyRow {
  kind: 'key';
  key: Bytes;
  /** What follows the folder's prefix. */
  name: Cell;
  depth: number;
  /** `none` if the key has gone since it was found. */
  type?: string;
  ttlMs?: number;
  memory?: number;
}

export type ListingRow = FolderRow | KeyRow;

/** Named keys, or those that a listing has found: all, or the ones in a folder. */
export const selectionSchema = z.union([
  z.object({ keys: z.array(bytesSchema) }),
  z.object({ listing: z.string(), folder: bytesSchema.optional() }),
]);
export type Selection = z.infer<typeof selectionSchema>;

export interface ExportPiece {
  text: string;
  /** Keys so far. */
  count: number;
  progress: number;
}

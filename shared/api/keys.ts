import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Bytes, bytesSchema } from '../bytes.ts';
import {
  consentSchema,
  type EditResult,
  editSchema,
  expirySchema,
  type SetStringsResult,
  setStringsSchema,
} from '../keys/edits.ts';
import {
  arrangementSchema,
  type ExportPiece,
  keyFilterSchema,
  type ListingRow,
  type ListingState,
  selectionSchema,
} from '../keys/listing.ts';
import {
  type DecodedValue,
  type EntryPage,
  entryQuerySchema,
  type KeyInfo,
  type PendingEntry,
  placeSchema,
  type StoredValue,
  type StreamGroup,
  streamIdSchema,
} from '../keys/values.ts';
import { chainSchema } from '../settings/encoding.ts';
import { type Page, pageSchema, streamOf } from './common.ts';
import type { PlanningEvent } from './plans.ts';

const listing = z.object({ listing: z.string() });
const key = z.object({ key: bytesSchema });
const selection = z.object({ selection: selectionSchema });

export const keysContract = {
  /** Scans for keys. They stay in the backend for as long as the stream is open. */
  browse: oc.input(keyFilterSchema).output(streamOf<ListingState>()),
  /** Ends the scan and keeps what it found. */
  stop: oc.input(listing),
  /** Lays out the rows. They keep their places until the next call, and only `latest` takes in keys that came or went. */
  arrange: oc.input(listing.extend({ arrangement: arrangementSchema, latest: z.boolean() })).output(type<number>()),
  /** A key's place among the rows as last laid out, or -1. */
  locate: oc.input(listing.extend(key.shape)).output(type<{ index: number; total: number }>()),
  rows: oc.input(listing.extend({ page: pageSchema })).output(type<Page<ListingRow>>()),

  /** The key's state: now, then whenever it may have changed. */
  watch: oc.input(key.extend(keyFilterSchema.pick({ decoder: true, live: true }).shape)).output(streamOf<KeyInfo>()),
  entries: oc.input(entryQuerySchema).output(type<EntryPage>()),
  /** Null if there is none. */
  value: oc.input(placeSchema).output(type<StoredValue | null>()),
  /** The whole value, in pieces of base64: as JSON text, a zero byte would take six. */
  download: oc.input(placeSchema).output(streamOf<string>()),
  /** As `MGET`: null for a key that is absent or not a string. */
  strings: oc.input(z.object({ keys: z.array(bytesSchema).max(200) })).output(type<(StoredValue | null)[]>()),
  streamEntry: oc.input(key.extend({ id: streamIdSchema })).output(type<[Bytes, Bytes][] | null>()),
  groups: oc.input(key).output(type<StreamGroup[]>()),
  pending: oc
    .input(key.extend({ group: bytesSchema, cursor: streamIdSchema.optional() }))
    .output(type<EntryPage<PendingEntry>>()),

  /** Without `encoding`, the likeliest one; null if the bytes look like none. */
  decode: oc
    .input(z.object({ bytes: bytesSchema, encoding: chainSchema.optional() }))
    .output(type<DecodedValue | null>()),
  /** The inverse of `decode`, for edited text. `before` is the value that it replaces. */
  encode: oc.input(z.object({ text: z.string(), encoding: chainSchema, before: bytesSchema })).output(type<Bytes>()),

  edit: oc.input(z.object({ edit: editSchema, agreed: z.array(consentSchema).default([]) })).output(type<EditResult>()),
  setStrings: oc.input(setStringsSchema).output(type<SetStringsResult>()),

  planDelete: oc.input(selection).output(streamOf<PlanningEvent>()),
  /** Deletes the keys that an applied `planDelete` skipped, as they are now. Gives the run, or null if all were gone. */
  deleteChanged: oc.input(z.object({ plan: z.string() })).output(type<string | null>()),
  planExpiry: oc.input(selection.extend({ expiry: expirySchema })).output(streamOf<PlanningEvent>()),
  /** The file's text, in pieces. `keyrow` can be imported again; `csv` is for spreadsheets. */
  export: oc.input(selection.extend({ format: z.enum(['keyrow', 'csv']) })).output(streamOf<ExportPiece>()),
  /** Adds the next piece of a file to import, and gives the upload's id. Without `upload`, starts one. */
  upload: oc.input(z.object({ upload: z.string().optional(), text: z.string() })).output(type<string>()),
  planImport: oc
    .input(z.object({ upload: z.string(), replace: z.boolean(), restartExpiry: z.boolean() }))
    .output(streamOf<PlanningEvent>()),
};

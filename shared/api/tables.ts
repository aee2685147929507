import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Bytes, bytesSchema } from '../bytes.ts';
import { type RecordRef, recordRefSchema, type Status } from '../findings.ts';
import type { Message } from '../messages/message.ts';
import type { TableInfo } from '../tables.ts';
import { settleMsSchema, streamOf } from './common.ts';
import type { PlanningEvent } from './plans.ts';

export const PAGE_ROWS = 100;

export const TESTS = ['=', '<>', '<', '<=', '>', '>=', 'contains', 'startsWith', 'null', 'notNull'] as const;

const filterSchema = z.object({
  column: z.string(),
  test: z.enum(TESTS),
  /** As a person types it. */
  text: z.string(),
  /** The exact value, where the filter comes from a link. */
  cell: bytesSchema.optional(),
});
export type RowFilter = z.infer<typeof filterSchema>;

/** Columns and their cells that find a row: a unique key, or in a table without one all that were read whole. */
const rowIdSchema = z.array(z.tuple([z.string(), bytesSchema.nullable()]));
export type RowId = z.infer<typeof rowIdSchema>;

/** Where a page starts: at the row with these cells in the columns that order it, or else after so many rows. */
const cursorSchema = z.union([z.array(bytesSchema), z.int().min(0)]);
export type Cursor = z.infer<typeof cursorSchema>;

const rowQuerySchema = z.object({
  filters: z.array(filterSchema),
  sort: z.object({ by: z.string(), descending: z.boolean() }).optional(),
  from: cursorSchema.optional(),
});
export type RowQuery = z.infer<typeof rowQuerySchema>;

export interface TableCell {
  bytes: Bytes | null;
  /** How it reads, where that is not its bytes as text. */
  text?: string;
  /** The size of the whole value in bytes, if this is only its start. */
  size?: number;
}

export interface RowPage {
  table: TableInfo;
  /** The columns that identify a row; none if the table has no such key. */
  key: string[];
  rows: TableCell[][];
  next?: Cursor;
}

/** What the keys that hold a row say of it, the most pressing first. `differs` is where Redis is the truth. */
export const CACHE_STATES = ['stale', 'differs', 'missing', 'unreadable', 'unsettled', 'cached'] as const;
export type CacheState = (typeof CACHE_STATES)[number];

export interface Search {
  isDone: boolean;
  /** From 0 to 1, estimated. */
  progress: number;
  /** The mappings that take rows from the table, or may. */
  mappings: string[];
  /** Why there may be more keys than were found. */
  gaps: Message[];
  /** As in a comparison, for the keys that were found. */
  notCompared: string[];
}

/** For each row of a page, its state, or null while no key is known to hold it. */
export interface PageStates extends Search {
  states: (CacheState | null)[];
}

/** A record that holds a row, or should. */
export interface Holder extends RecordRef {
  mapping: string;
  label: string;
  memberLabel?: string;
  role: 'record' | 'lookup' | 'list' | 'count' | 'embedded';
  /** Where it holds the row, such as `lines[id=7]`. */
  path: string;
  /** Of its copy of this row. */
  status: Status;
  /** That copy is right, but the record differs in another place. */
  differsElsewhere: boolean;
  ttlMs?: number | null;
  /** Why an eviction leaves it. */
  kept?: Message;
}

export interface Holders extends Search {
  total: number;
  differing: number;
  evictable: number;
  /** Those that are not equal first. Of very many, only the first. */
  listed: Holder[];
}

/** Some rows of a table, with the one to open. */
export interface RowLink {
  table: string;
  filters: RowFilter[];
  row?: RowId;
}

const table = z.object({ table: z.string() });
const row = table.extend({ row: rowIdSchema });

/** `mappings.tables` lists the tables. Every call only reads, and aborting it ends its statement on the server. */
export const tablesContract = {
  /** A page of rows, then what is cached of them as that is found. */
  page: oc
    .input(table.extend({ ...rowQuerySchema.shape, settleMs: settleMsSchema }))
    .output(streamOf<{ page: RowPage } | { cache: PageStates }>()),
  /** One row, with far more of its long values. */
  row: oc.input(row).output(type<TableCell[]>()),
  /** Searches every mapping for the records that hold a row. */
  holders: oc.input(row.extend({ settleMs: settleMsSchema })).output(streamOf<Holders>()),
  /** Searches again, and plans to evict all those that are only copies. */
  evict: oc.input(row).output(streamOf<PlanningEvent>()),
  /** The row of a record, or the rows of a list or a count. */
  linkOf: oc.input(z.object({ mapping: z.string(), ref: recordRefSchema })).output(type<RowLink>()),
};

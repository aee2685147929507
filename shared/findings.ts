import { z } from 'zod';
import { bytesSchema } from './bytes.ts';
import type { Message } from './messages/message.ts';

export const DRIFT_STATUSES = ['different', 'onlyRedis', 'onlySql', 'unreadable'] as const;
export const STATUSES = ['equal', ...DRIFT_STATUSES, 'unsettled'] as const;
export type Status = (typeof STATUSES)[number];

export const isDrift = (status: Status): boolean => status !== 'equal' && status !== 'unsettled';

export const KNOWN_CAUSES = [
  'never-invalidated',
  'evicted-before-commit',
  'old-value-written-back',
  'row-not-written',
  'row-deleted',
] as const;
export const CAUSES = [...KNOWN_CAUSES, 'unknown'] as const;
export type Cause = (typeof CAUSES)[number];

export type Counts = Record<Status | 'skipped', number>;

export const noCounts = (): Counts => ({
  equal: 0,
  different: 0,
  onlyRedis: 0,
  onlySql: 0,
  unreadable: 0,
  unsettled: 0,
  skipped: 0,
});

export const driftCount = (counts: Counts): number => DRIFT_STATUSES.reduce((sum, status) => sum + counts[status], 0);

export const comparedCount = ({ counts }: { counts: Counts }): number =>
  STATUSES.reduce((sum, status) => sum + counts[status], 0);

/** Where a record lies in Redis, in the bytes that Redis holds. `member` is its hash field or sorted-set member. */
export const recordRefSchema = z.object({ key: bytesSchema, member: bytesSchema.optional() });
export type RecordRef = z.infer<typeof recordRefSchema>;

/** Equal for equal refs and for no others. */
export const refId = ({ key, member }: RecordRef): string => (member === undefined ? key : `${key}\u0100${member}`);

/** A value ready to show. Null is NULL or JSON `null`; a value that is absent is left out (undefined). */
export type Shown = string | null;

/** Why two values count as equal although they are spelled differently. */
export type EqualityRule =
  | 'number'
  | 'boolean'
  | 'float'
  | 'instant'
  | 'day'
  | 'duration'
  | 'members'
  | 'elements'
  | 'padding'
  | 'document'
  | 'base64'
  | 'uuid'
  | 'latin1'
  | 'null'
  | 'code'
  | 'counter';

/** An item that has no row, a row that has no item, or a list in the wrong order. */
export type ItemProblem = 'extra' | 'missing' | 'order';

export interface FieldDifference {
  /** The name or path in Redis, such as `lines[id=7].quantity`. */
  field: string;
  /** With its table, as `order_lines.quantity`, if that is a related one. For a `problem`, only the table. */
  column: string;
  problem?: ItemProblem;
  redis?: Shown;
  sql: Shown;
}

export interface Finding extends RecordRef {
  status: Status;
  /** The key and member as people read them: decoded, and escaped where they are not UTF-8. */
  label: string;
  memberLabel?: string;
  /** The fields that differ. */
  fields: FieldDifference[];
  /** Why it is unreadable, or what else a reader must know, such as that the SQL server is a replica. */
  reason?: Message;
  /** Milliseconds left when it was read; null if the key never expires; absent if there is no key. */
  ttlMs?: number | null;
  /** Why it went stale, if that happened while its mapping was watched. */
  cause?: Cause;
}

/** The field that stands for a finding in a list: `column`, if the list is filtered by one. */
export const leadField = ({ fields }: Finding, column?: string): FieldDifference | undefined =>
  fields.find((field) => field.column === column) ?? fields[0];

/** A place where two JSON documents differ, such as `tags[2]`. Each side is JSON text, or absent. */
export interface DocumentDifference {
  path: string;
  redis?: string;
  sql?: string;
}

/** One line of a record shown beside its row. */
export interface AlignedField {
  field: string;
  /** Absent for a Redis field that has no column. */
  column?: string;
  declaredType?: string;
  redis?: Shown;
  sql?: Shown;
  /** `alike` is equal in another spelling, by `rule`. `uncompared` is unmapped, ignored, or lacks the other side. */
  verdict: 'same' | 'alike' | 'different' | 'uncompared';
  rule?: EqualityRule;
  /** A differing time that Redis spells as an epoch or in another zone, as the column would show it. */
  redisAsTime?: string;
  inside?: DocumentDifference[];
}

/** One item of a record beside its row of a related table. */
export interface AlignedItem {
  /** Such as `lines[id=7]`. */
  path: string;
  verdict: 'same' | 'different' | 'extra' | 'missing';
  /** Its place in each side's list, from 1, if it is the first that is out of order. */
  misplaced?: { redis: number; sql?: number };
  fields: AlignedField[];
  related: AlignedRelation[];
}

/** A member of a record that holds rows of a table. */
export interface AlignedRelation {
  /** Empty for the list that is the whole record. */
  path: string;
  table: string;
  many: boolean;
  /** False if the application did not load it, so that there is nothing to compare. */
  loaded: boolean;
  misordered: boolean;
  /** Of a long list, those that differ and the first of the rest. */
  items: AlignedItem[];
  total: number;
}

export const relationDiffers = ({ misordered, items }: AlignedRelation): boolean =>
  misordered || items.some(({ verdict }) => verdict !== 'same');

/** A record beside its row, as read just now, without the settle re-check. */
export interface RecordView extends Omit<Finding, 'fields' | 'cause'> {
  mapping: string;
  hasKey: boolean;
  hasRow: boolean;
  fields: AlignedField[];
  related: AlignedRelation[];
}

/** What the drift of one mapping has in common. */
export interface DriftPatterns {
  /** Most frequent first. */
  byColumn: { column: string; count: number }[];
  /** Most frequent first. */
  byCause: { cause: Cause; count: number }[];
  /** Stale keys with no TTL. */
  neverExpire: number;
  /** Every difference in `column` is `offsetMinutes`, which `timezone` would explain. */
  timeShifts: { column: string; offsetMinutes: number; timezone: string }[];
}

import type { Bytes } from '../../../../shared/bytes.ts';
import type { Shown } from '../../../../shared/findings.ts';
import type { Value } from '../../codecs/codec.ts';
import type { Binding } from '../bindings.ts';
import type { RedisValue } from '../held.ts';
import type { Relation } from '../relations.ts';
import type { Style } from '../style.ts';

/** A record's bytes: a hash's fields and values in turn, or one value. */
export type Stored = Bytes[] | Bytes;

/** The cells of a mapping's columns. */
export type Row = (Bytes | null)[] & {
  /** The rows of each of its relations. */
  related?: Row[][];
  /** Its place in an ordered list, from 1. Rows that tie share the first of their places. Where none can, it is set only once it is needed. */
  rank?: number;
};

/** Where a record holds one column. */
export interface Slot {
  name: string;
  held: RedisValue;
  /** For a value that is encoded by itself: its chain, its bytes and, in a hash, its field's bytes. */
  source?: { chain: string; raw: Bytes; field?: Bytes; isWrapped?: boolean };
  /** In a document: the steps to it, and the class named by Jackson's wrapper around it. */
  path?: (string | number)[];
  wrapper?: string;
}

/** A record, decoded. */
export interface Opened {
  stored: Stored;
  slots: Map<Binding, Slot>;
  /** What it holds that has no column. */
  extras: { name: string; show(): Shown }[];
  /** It says "there is no such row", as caches remember a miss. */
  isNull: boolean;
  /** The members that hold related rows; undefined for one that says that it was not loaded. */
  related?: Map<Relation, Value | undefined>;
  /** A lazy proxy: it holds only some of its columns. */
  isPartial?: boolean;
  /** It lies inside a framework's own structure, which Keyrow reads but cannot write. */
  isWrapped?: boolean;
}

export const emptyRecord = (stored: Stored): Opened => ({ stored, slots: new Map(), extras: [], isNull: false });

export const NOTHING: readonly string[] = [];

/** How a record's bytes hold its columns. */
export interface Shape {
  /** Throws `DecodeError`. */
  open(stored: Stored): Opened;
  /** A shortcut that saves opening the record: only if it equals the row, its unmapped names. Undefined says nothing. */
  confirmEqual(stored: Stored, row: Row): readonly string[] | undefined;
  /**
   * The record with its `stale` columns taken from the row and all else as it was, or a new one. Null if nothing is left
   * to hold; undefined if it cannot be written so that the application reads it.
   */
  write(current: Opened | undefined, stale: Binding[], row: Row, style: Style): Stored | null | undefined;
}

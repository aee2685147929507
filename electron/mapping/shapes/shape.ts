import type { Bytes } from '../../../shared/bytes.ts';
import type { Shown } from '../../../shared/findings.ts';
import type { Binding } from '../bindings.ts';
import type { Held } from '../held.ts';
import type { Style } from '../style.ts';

/** A record's bytes: a hash's fields and values in turn, or one value. */
export type Stored = Bytes[] | Bytes;

/** The cells of a mapping's columns. */
export type Row = (Bytes | null)[];

/** Where a record holds one column. */
export interface Slot {
  name: string;
  held: Held;
  /** For a value that is encoded by itself: its chain, its bytes and, in a hash, its field's bytes. */
  source?: { chain: string; raw: Bytes; field?: Bytes };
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
}

/** How a record's bytes hold its columns. */
export interface Shape {
  /** Throws `DecodeError`. */
  open(stored: Stored): Opened;
  /** A shortcut that saves opening the record: true only if it equals the row. False says nothing. */
  isVerbatim(stored: Stored, row: Row): boolean;
  /**
   * The record with its `stale` columns taken from the row and all else as it was, or a new one. Null if nothing is left
   * to hold; undefined if it cannot be written so that the application reads it.
   */
  write(current: Opened | undefined, stale: Binding[], row: Row, style: Style): Stored | null | undefined;
}

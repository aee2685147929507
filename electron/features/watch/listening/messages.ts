import type { Bytes } from '../../../../shared/bytes.ts';
import type { PackedMessage } from '../../../../shared/messages/message.ts';
import type { RowChange } from '../../../../shared/row-change.ts';
import type { MappingSettings, Side } from '../../../../shared/settings/mapping.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { LookupStep } from '../../../model/mapping/dependencies.ts';
import type { Cell } from '../../../stores/sql/database.ts';

/** Something happened no sooner than `earliest`, and was heard at `at`. Both are fractional epoch milliseconds. */
export interface Stamp {
  at: number;
  earliest: number;
}

export interface TimedKeyEvent extends Stamp {
  key: Bytes;
  event: string;
}

/** A column's value in the log. Unless it is `exact`, it was cut short or is spelled in the log's own way. */
export interface LoggedValue {
  cell: Cell;
  exact: boolean;
}

/** A side is absent where the row did not exist, or the log left the column out. */
export interface ColumnChange {
  column: string;
  before?: LoggedValue;
  after?: LoggedValue;
}

export interface TimedRowEvent extends Stamp {
  kind: RowChange['kind'];
  /** Set unless it is the record's own row. `row` is its id, as `id=7`. */
  related?: { table: string; row: string };
  /** The tables of which its records may now hold other rows. */
  regroups?: string[];
  steps?: LookupStep[];
  /** The id before and after, as far as the row existed; or with `steps`, the cells that lead to ids. */
  ids: [before: Cell[] | undefined, after: Cell[] | undefined];
  /** The compared columns that changed, or all of them if the row came, went or changed its id. */
  changes: ColumnChange[];
}

/** Something on one side may have gone unheard, up to `at`. */
export interface Outage {
  side: Side;
  at: number;
  /** Set if it stays unheard, until an outage that is `over`. */
  reason?: PackedMessage;
  over?: boolean;
}

export interface Batch {
  keys: TimedKeyEvent[];
  rows: TimedRowEvent[];
  outages: Outage[];
}

export interface WatchedMapping {
  name: string;
  settings: MappingSettings;
  glob: Bytes;
  /** The compared columns of a record that is a single row. */
  columns?: ColumnInfo[];
  isView: boolean;
}

/** Each is answered, under its `id`, once it is done. A `listen` goes by that id from then on. */
export type Request = { id: number } & (
  | { type: 'listen'; interest: WatchedMapping }
  | { type: 'leave'; listener: number }
  | { type: 'drain' }
  | { type: 'take' | 'close' }
);

/** Every answer carries all that was heard since the last. */
export interface Answer {
  id: number;
  batches: [listener: number, batch: Batch][];
}

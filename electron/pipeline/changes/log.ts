import type { Check } from '../../../shared/engines.ts';
import { WordedError } from '../../../shared/errors.ts';
import type { TableName } from '../../../shared/tables.ts';
import type { TableEvent } from './table-events.ts';

/** A place between two transactions in one server's log. It means the same with and without GTIDs. */
export interface LogPosition {
  /** Tells the server from one that took its place, whose files have the same names and other contents. */
  server: string;
  /** Empty on PostgreSQL, whose offsets run through all files. */
  file: string;
  offset: number;
  /** When the file was begun, which tells it from one of the same name after a reset. Known once it has been read. */
  begun?: number;
}

const sequenceOf = (file: string): number => Number(file.slice(file.lastIndexOf('.') + 1));

/** Negative if `a` comes first. */
export const comparePositions = (a: LogPosition, b: LogPosition): number =>
  (a.file === b.file ? 0 : sequenceOf(a.file) - sequenceOf(b.file)) || a.offset - b.offset;

/** The log cannot be read on from a position: only a new position and a full pass can make up for it. */
export class PositionLost extends WordedError {}

export interface LogListener {
  /** Those whose rows it needs. It may be given other tables' rows too. */
  tables: TableName[];
  event(event: TableEvent): void;
  /** Everything before `position` has been given. Called at least once a second while the log is being read. */
  reached(position: LogPosition, lagMs: number): void;
  /** Nothing follows. */
  failed(error: Error): void;
  /** Absent if it can take whatever comes. */
  pressure?: { readonly full: boolean; room(): Promise<void> };
}

/** A server's own log of changes: MySQL's binary log, or PostgreSQL's write-ahead log. */
export interface LogSource {
  /** What any reader of it needs. */
  check(): Promise<Check[]>;
  end(): Promise<LogPosition>;
  /** `end` is where the log ended just now. Without `from`, it starts with what arrives next. Returns its clean-up. */
  listen(listener: LogListener, end: LogPosition, from?: LogPosition): () => void;
  /** Resolves once the server is rid of what was set up for those who have left. */
  settled?(): Promise<void>;
  close(): unknown;
}

import type { ConnectionOptions } from 'mysql2';
import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';

/** A value in the server's own text, untouched: UTF-8 for text columns. */
export type Cell = Bytes | null;

/**
 * One connection, in strict mode and the server's own time zone. It takes one statement at a time. It is in
 * `READ COMMITTED`, unless it writes and the server logs statements.
 */
export interface SqlSession {
  rows<Row extends Cell[] = Cell[]>(statement: string): Promise<Row[]>;
  /** Resolves to the number of rows matched. */
  run(statement: string): Promise<number>;
}

export interface OwnSqlSession extends SqlSession {
  /** Aborts when the connection ends, for whatever reason. It never reconnects. */
  readonly ended: AbortSignal;
  close(): Promise<void>;
}

/** A MySQL or MariaDB database. Failures are `KeyrowError`s, with the driver's error (and its `errno`) as `cause`. */
export interface SqlStore {
  /** Such as `127.0.0.1:3306/shop`. No secrets; the same across launches and tunnels. */
  readonly label: string;
  readonly database: string;
  /** The zone that the URL names, which then stands for the server's. */
  readonly timezone?: string;
  readonly flavor: 'mysql' | 'mariadb';
  readonly version: string;
  readonly readOnly: boolean;
  /** `max_allowed_packet`. The server drops a connection that sends more at once. */
  readonly packetBytes: number;
  /** One statement on a pooled `READ ONLY` session. Aborting ends it on the server too. */
  rows<Row extends Cell[] = Cell[]>(statement: string, signal?: AbortSignal): Promise<Row[]>;
  /** Runs several statements that all see the data as it was at one moment. It takes no lock. */
  snapshot<Result>(work: (rows: SqlSession['rows']) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** The columns that a statement gives. */
  resultColumns(statement: string): Promise<ColumnInfo[]>;
  /** Commits if `work` resolves and rolls back if it rejects. A read-only store refuses `'write'`; `'read'` may take share locks. */
  transaction<Result>(access: 'read' | 'write', work: (session: SqlSession) => Promise<Result>): Promise<Result>;
  /** A connection outside the pool, for `GET_LOCK`. A read-only store refuses `'write'`. */
  connect(access: 'read' | 'write'): Promise<OwnSqlSession>;
  /** How a library that makes its own connections reaches this server, through its tunnel and TLS. Holds the password. */
  driverOptions(): Promise<ConnectionOptions>;
  close(): Promise<void>;
}

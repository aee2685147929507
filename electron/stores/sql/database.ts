import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo, ForeignKey, TableInfo, TableName } from '../../../shared/tables.ts';
import type { Distance } from '../net/distance.ts';
import type { SqlTarget } from './target.ts';

/** A value as its `ColumnKind` describes it. Text is UTF-8. */
export type Cell = Bytes | null;

export type Access = 'read' | 'write';

/**
 * One connection, in strict mode and the server's own time zone. It takes one statement at a time, and each sees what is
 * committed. A failed statement may end its transaction, unless that is rolled back to a savepoint.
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

/** Connections to a database. Failures are `KeyrowError`s, which `isFault` tells apart. */
export interface Connections {
  /** Such as `127.0.0.1:3306/shop`. No secrets; the same across launches and tunnels. */
  readonly label: string;
  readonly database: string;
  /** What the window and messages call it. */
  readonly product: string;
  /** The zone that the URL names, which then stands for the server's. */
  readonly timezone?: string;
  readonly readOnly: boolean;
  readonly distance: Distance;
  /** One statement on a pooled `READ ONLY` session. Aborting ends it on the server too. */
  rows<Row extends Cell[] = Cell[]>(statement: string, signal?: AbortSignal): Promise<Row[]>;
  /** Runs several statements that all see the data as it was at one moment. It takes no lock. */
  snapshot<Result>(work: (rows: SqlSession['rows']) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** The columns that a statement gives. */
  resultColumns(statement: string): Promise<ColumnInfo[]>;
  /** A `'write'` commits if `work` resolves, and a read-only store refuses it. A `'read'` may take share locks. */
  transaction<Result>(access: Access, work: (session: SqlSession) => Promise<Result>): Promise<Result>;
  /** A connection outside the pool, for a named lock. */
  connect(access: Access): Promise<OwnSqlSession>;
  /** For a reader of the change log, which makes its own connections. Holds the password. */
  target(): SqlTarget;
  close(): Promise<void>;
}

/** All that differs between databases. Each has a folder here, with a `Driver` that gives these parts. */
export interface Database extends Connections {
  /** Which make of `product` the server is. */
  readonly brand: string;
  readonly version: string;
  readonly dialect: Dialect;
  readonly catalog: Catalog;
  readonly server: Server;
  readonly changeLog: ChangeLog;
}

/** The pieces of SQL that servers spell differently. */
export interface Dialect {
  name(name: string): string;
  bytes(bytes: Bytes): string;
  /** Reads a column as its cell. */
  cell(column: ColumnInfo): string;
  /** A column of any type as string functions and `LIKE` take it. */
  asText(column: ColumnInfo): string;
  /** The `LIKE` that a person expects of a search: blind to case, unless the column's collation says otherwise. */
  readonly looseLike: string;
  /** A cell as SQL. It is never cut or coerced here, and compares with its column through the column's index. */
  literal(column: ColumnInfo, cell: Cell): string;
  /** False where no row can have this cell, and asking for it might fail the statement. */
  canHold(column: ColumnInfo, cell: Bytes): boolean;
  /** Quoted text and names, and what may stand nowhere else in a user's expression. */
  readonly quoted: RegExp;
  readonly forbidden: RegExp;
  /** A number that sorts as the column does, where comparing with its literals goes by another order. */
  ordinal?(column: ColumnInfo): string | undefined;
  /** Holds for rows whose column is beyond a cell, where a plain comparison would be wrong. */
  beyond?(column: ColumnInfo, comparison: '>=' | '>', cell: Bytes): string | undefined;
  /** Whether `(a, b) >= (1, 2)` uses an index. */
  readonly comparesRows?: boolean;
  /** The server's clock in whole epoch seconds. */
  readonly now: string;
  /** Advice that makes the server set a time column on each change. */
  stampOnUpdate(table: string, column: ColumnInfo): string;
  /** Neither lock waits, and `writeLock` passes over rows that are busy. */
  readonly shareLock: string;
  writeLock(deletes: boolean): string;
  /** Runs before a transaction's row changes, so that they wait for locks as briefly as the server allows. */
  readonly beforeWrites: string[];
  /** Whether a row change waits for a lock long enough to matter. */
  readonly mayWaitForLocks: boolean;
  /** Stands before an insert's `VALUES`. */
  readonly insertOption?: string;
  /** Whether a `CASE` of literals needs its column among the choices, to take that column's type. */
  readonly typesChoices?: boolean;
  /** A row change as it is sent. One that `restores` may store what strict mode refuses. */
  write(statement: string, restores: boolean): string;
  /** The longest statement that the server takes, and the setting that decides it. */
  readonly limit?: { bytes: number; setting: string };
  createStateTable(name: string): string;
  /** `rows` is a table with its columns and `VALUES`. They replace those that have their keys. */
  putState(rows: string): string;
  /** `take` and `isTaken` give 1 for yes. After `expire`, the server ends a session that is silent for that long. */
  readonly namedLock: Record<'take' | 'release' | 'isTaken', (name: string) => string> & {
    expire(seconds: number): string;
  };
}

export interface DeclaredKey extends ForeignKey {
  location: TableName;
  parentLocation: TableName;
  /** Deleting a parent deletes or changes its rows, or the account may not see whether it does. */
  cascades: boolean;
}

/** Without a table, each covers those that the account works with. */
export interface Catalog {
  /** Without `database`, a table is looked for where the server would look. */
  tables(only?: { database?: string; table: string }): Promise<TableInfo[]>;
  foreignKeys(of?: { table: TableName; as: 'child' | 'parent' }): Promise<DeclaredKey[]>;
  /** The columns that some index starts with. */
  indexedColumns(table?: TableName): Promise<{ table: string; column: string }[]>;
  /** Those that the account can see, with the statement that fires each: `insert`, `update` or `delete`. */
  triggers(table: TableName): Promise<{ name: string; event: string }[]>;
  /** Advice that adds an index. Both are quoted. */
  addIndex(table: string, columns: string): string;
}

export interface Server {
  /** The name that the server has for its zone, then that zone's offset in seconds at each instant. */
  zoneOffsets(instants: number[]): Promise<string[]>;
  /** Whether it copies another server. False also for an account that may not ask. */
  hasSource(): Promise<boolean>;
  isReadOnly(): Promise<boolean>;
  /** The statement that would give this account these rights on a table. */
  grantStatement(rights: string[], table: { database?: string; table: string }): Promise<string>;
  /** The statements that would let it change these rows, and keep an engine's `state`; none if it may. */
  missingGrants(table: TableInfo, needs: { deletes: boolean; state: boolean }): Promise<string[]>;
  /** Where inserting a number does not itself keep the server from giving it out again. Rejects if it cannot. */
  advanceSequence?(session: SqlSession, table: TableInfo, column: ColumnInfo, highest: bigint): Promise<void>;
}

/** A table whose changes reach the mapped one through foreign keys, for which the server logs no rows. */
export interface CascadeParent extends TableName {
  onDelete: boolean;
  /** Columns whose change cascades. */
  onUpdateOf: string[];
}

export type IsHarmless = (key: { columns: string[]; parent: TableName; referenced: string[] }) => boolean;

/** What a reader of the server's log, its own or one relayed by Kafka, must ask the server. */
interface ChangeLog {
  /**
   * A commit reaches the log a moment before reads can see it. This waits until those that are logged now are visible, so
   * that a plain read after it is enough. It resolves to false if one stays hidden for a second.
   */
  awaitCommits(): Promise<boolean>;
  /** Parents, their parents and so on, leaving out the table's own foreign keys that are harmless. */
  cascadeParents(table: TableName, isHarmless: IsHarmless): Promise<CascadeParent[]>;
  /** How many transactions have been committed whose rows were logged earlier, when they were prepared. */
  preparedCommits(): Promise<number>;
}

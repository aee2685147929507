import { randomInt } from 'node:crypto';
import type { Duplex } from 'node:stream';
import ZongJi, { type AnyBinlogEvent } from '@vlasky/zongji';
import type { ConnectionOptions } from 'mysql2';
import { clauseOf, KeyrowError, WordedError } from '../../../../shared/errors.ts';
import { capitalized, msg, sentence } from '../../../../shared/messages/message.ts';
import type { TableName } from '../../../../shared/tables.ts';
import { CONTROL_SESSION, REPLICA_SESSION } from '../../../stores/sql/mysql/binlog.ts';
import { errnoOf } from '../../../stores/sql/mysql/failures.ts';
import { type LogPosition, PositionLost } from '../log.ts';
import { preciseNow } from '../precise-now.ts';
import type { TableEvent } from '../table-events.ts';
import { Boundaries, is } from './boundaries.ts';
import { tableEventOf } from './events.ts';

/** The server sends a heartbeat every second, so a connection this quiet is dead. */
const SILENCE_MS = 20_000;
/** In short turns, decoding a backlog fills the time that an engine waits for the servers. */
const ROWS_PER_TURN = 30;
const KEEP_ALIVE_MS = 30_000;
const CANNOT_READ_LOG = 1236;
const NO_RIGHT = new Set([1045, 1227]);

export interface ReaderListener {
  event(event: TableEvent): void;
  /** Everything before `position` has been given. `loggedAt` is on the server's clock, and zero when it is idle. */
  boundary(position: LogPosition, loggedAt: number): void;
  /** The reader has ended. */
  failed(error: Error): void;
}

/** One connection to the server as a replica. It never reconnects. */
export class LogReader {
  readonly #boundaries: Boundaries;
  readonly #listener: ReaderListener;
  readonly #silence = setTimeout(() => this.#paused || this.#fail(new WordedError(msg('changes.silent'))), SILENCE_MS);
  /** The server drops a replica when another connects with its id. */
  readonly #serverId = randomInt(2 ** 30, 2 ** 31);
  #keepAlive: NodeJS.Timeout | undefined;
  #zongji: ZongJi | undefined;
  #socket: Duplex | undefined;
  #tables: Record<string, string[]> = {};
  #tablesInTransaction = new Map<number, TableName>();
  /** Of the transaction's first event: its rows may wait for the library to look up their columns. */
  #arrivedAt = 0;
  #rowsThisTurn = 0;
  #yielding = false;
  #paused = false;
  #closed = false;

  constructor(options: ConnectionOptions, start: LogPosition, listener: ReaderListener) {
    this.#boundaries = new Boundaries(start);
    this.#listener = listener;
    Promise.resolve()
      .then(() => this.#closed || this.#connect(options))
      .catch((error) => this.#fail(error));
  }

  get position(): LogPosition {
    return this.#boundaries.position;
  }

  get inTransaction(): boolean {
    return this.#boundaries.inTransaction;
  }

  /** Rows of other tables are skipped without being decoded. */
  watch(tables: TableName[]): void {
    const byDatabase = new Map<string, string[]>();
    for (const { database, table } of tables) {
      for (const spelling of new Set([database, database.toLowerCase()])) {
        byDatabase.set(spelling, [...(byDatabase.get(spelling) ?? []), table, table.toLowerCase()]);
      }
    }
    this.#tables = Object.fromEntries(byDatabase);
    // Once started, the library takes only the filters from a further call.
    if (!this.#closed) this.#zongji?.start({ includeSchema: this.#tables });
  }

  /**
   * Only while a rows event is being given. At other times the library may itself be paused to look up a table's
   * columns, and resuming it early would drop that table's rows without a word.
   */
  pause(): void {
    this.#paused = true;
    this.#zongji?.connection?.pause();
  }

  resume(): void {
    if (!this.#paused || this.#closed) return;
    this.#paused = false;
    this.#silence.refresh();
    if (!this.#yielding) this.#zongji?.connection?.resume();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    clearTimeout(this.#silence);
    clearInterval(this.#keepAlive);
    this.#zongji?.stop();
    this.#socket?.destroy();
  }

  #connect(options: ConnectionOptions): void {
    const zongji = new ZongJi({ ...options, dateStrings: true, jsonStrings: true, timezone: 'Z' });
    this.#zongji = zongji;
    zongji.on('error', (error) => this.#onError(error));
    zongji.on('binlog', (event) => this.#onEvent(event));
    zongji.on('ready', () => {
      const connection = zongji.connection as NonNullable<ZongJi['connection']> & { stream: Duplex };
      this.#socket = connection.stream.on('data', () => this.#closed || this.#silence.refresh());
      connection.query(REPLICA_SESSION, (error) => error && this.#fail(error));
      // The library's second connection, for looking up columns, is idle otherwise, and nothing opens it again.
      const keepAlive = () => zongji.ctrlConnection?.query(CONTROL_SESSION, (error) => error && this.#fail(error));
      keepAlive();
      if (!this.#closed) this.#keepAlive = setInterval(keepAlive, KEEP_ALIVE_MS);
    });
    const { file, offset } = this.position;
    zongji.start({ serverId: this.#serverId, filename: file, position: offset, includeSchema: this.#tables });
  }

  #onEvent(logged: AnyBinlogEvent): void {
    if (!this.inTransaction) this.#arrivedAt = preciseNow();
    if (is(logged, 'TableMap')) {
      this.#tablesInTransaction.set(logged.tableId, { database: logged.schemaName, table: logged.tableName });
    }
    const event = tableEventOf(logged, this.#tablesInTransaction, this.#arrivedAt);
    if (event) this.#listener.event(event);
    if (event?.type === 'rows') this.#yieldAfter(event.rows.length);
    if (this.#closed || !this.#boundaries.pass(logged)) return;
    this.#tablesInTransaction.clear();
    this.#listener.boundary(this.position, logged.timestamp);
  }

  #yieldAfter(rows: number): void {
    this.#rowsThisTurn += rows;
    if (this.#rowsThisTurn < ROWS_PER_TURN || this.#closed) return;
    this.#rowsThisTurn = 0;
    this.#yielding = true;
    this.#zongji?.connection?.pause();
    setImmediate(() => {
      this.#yielding = false;
      if (!this.#paused && !this.#closed) this.#zongji?.connection?.resume();
    });
  }

  /** The library tells its own failures apart only by their wording. */
  #onError(error: Error): void {
    const { message } = error;
    if (this.#closed || message.includes('zongji cannot decode')) return;
    if (message.startsWith('Insufficient permissions')) {
      this.#fail(new PositionLost(msg('changes.rowsOfUnknownTable')));
    } else if (!this.#socket || 'fatal' in error || 'sqlState' in error || message.startsWith('Control connection')) {
      this.#fail(error);
    } else {
      const tables = message.includes('schema changed') ? undefined : [...this.#tablesInTransaction.values()];
      this.#listener.event({
        type: 'opaque',
        reason: msg('changes.unreadableEvent', { message }),
        tables,
      });
    }
  }

  #fail(cause: unknown): void {
    if (this.#closed) return;
    this.close();
    this.#listener.failed(failureOf(cause));
  }
}

function failureOf(cause: unknown): Error {
  if (cause instanceof PositionLost) return cause;
  const errno = errnoOf(cause) ?? 0;
  const message = msg('changes.unreadableLog', { reason: clauseOf(cause) });
  if (errno === CANNOT_READ_LOG) return new PositionLost(message);
  return new KeyrowError(NO_RIGHT.has(errno) ? 'denied' : 'connection', sentence(capitalized(message)), { cause });
}

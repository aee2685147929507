import { itemAt } from '../../../shared/batches.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { bareValue } from '../../model/mapping/held.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import { Zone } from '../../model/mapping/zone.ts';
import type { DeclaredKey, SqlSession } from './database.ts';
import { isFault, StatementError } from './failures.ts';
import { type Links, linkedColumns, lockLinkedRows } from './lock-waits.ts';
import { statementsFor } from './row-statements.ts';
import { isAsExpected, type RowCells, type RowWrite } from './row-write.ts';
import { dependents } from './side-effects.ts';
import type { Query, Table } from './table.ts';
import { WrittenRows } from './written-rows.ts';

/** `changed` and `busy` may succeed if read again; a `KeyrowError` is the row's own fault. */
export type RowResult = { backward: RowWrite } | 'changed' | 'busy' | KeyrowError;

const UTC = new Zone('UTC');

const isRowFault = (error: unknown): error is KeyrowError =>
  error instanceof StatementError ? isFault(error, 'row', 'duplicateKey', 'tooLarge') : hasCode(error, 'invalid');

/**
 * Guarded writes inside the caller's transaction. Each row is locked without waiting, checked against what was read,
 * written and read back; one that the server would store differently is taken back. A failed row never sinks the others.
 * A write that would have to wait for some other row rejects with a lock conflict, and the caller must roll back.
 */
export class RowWriter {
  readonly #table: Table;
  readonly #session: SqlSession;
  readonly #writes: RowWrite[];
  readonly #links: Links;
  readonly #rows: WrittenRows;
  readonly #query: Query;
  readonly #writable: string[];
  readonly #locked = new Map<RowWrite, Row | null>();
  readonly #results = new Map<RowWrite, RowResult>();

  constructor(table: Table, session: SqlSession, writes: RowWrite[], links: Links) {
    this.#rows = new WrittenRows(table, writes, linkedColumns(links));
    this.#table = this.#rows.table;
    this.#writable = this.#table.columns.filter((column) => !column.generated).map((column) => column.name);
    this.#session = session;
    this.#writes = writes;
    this.#links = links;
    this.#query = (statement) => session.rows(statement);
  }

  /** `stillWanted` is asked once the rows are locked. Rows with dependents in `cascades` are not deleted. */
  async write(cascades: DeclaredKey[], stillWanted: () => Promise<boolean[]>): Promise<RowResult[]> {
    const writes = this.#writes;
    for (const statement of this.#table.sql.dialect.beforeWrites) await this.#session.run(statement);
    await this.#lock(writes);
    for (const [index, wanted] of (await stillWanted()).entries()) {
      if (!wanted) this.#results.set(itemAt(writes, index), 'changed');
    }
    await this.#refuseCascades(this.#open(writes), cascades);
    await lockLinkedRows(
      this.#table,
      this.#session,
      this.#links,
      this.#open(writes),
      (write) => this.#locked.get(write) ?? null,
    );
    await this.#attempt(this.#open(writes));
    return writes.map((write) => this.#results.get(write) ?? 'changed');
  }

  #open(writes: RowWrite[]): RowWrite[] {
    return writes.filter((write) => !this.#results.has(write));
  }

  #read(writes: RowWrite[], lock?: string): Promise<(Row | null)[]> {
    return this.#rows.read(writes, this.#query, lock);
  }

  /** A row that should not be there is only looked for, since locking its absence may lock a gap. */
  async #lock(writes: RowWrite[]): Promise<void> {
    const existing = writes.filter((write) => write.expect);
    const lock = this.#table.sql.dialect.writeLock(existing.some((write) => !write.set));
    for (const [index, row] of (await this.#read(existing, lock)).entries()) {
      const write = itemAt(existing, index);
      this.#locked.set(write, row);
      if (row && !isAsExpected(this.#table, write, row)) this.#results.set(write, 'changed');
    }
    const unlocked = writes.filter((write) => !this.#locked.get(write));
    for (const [index, row] of (await this.#read(unlocked)).entries()) {
      const write = itemAt(unlocked, index);
      if (row || write.expect) this.#results.set(write, row && write.expect ? 'busy' : 'changed');
    }
  }

  async #refuseCascades(writes: RowWrite[], cascades: DeclaredKey[]): Promise<void> {
    const deletes = writes.filter((write) => !write.set);
    const blocked = await dependents(
      this.#table,
      cascades,
      deletes.map((write) => write.id),
      this.#query,
    );
    for (const write of deletes) {
      const other = blocked.get(this.#table.idText(write.id));
      const reason = msg('sql.deleteWouldCascade', { other });
      if (other) this.#results.set(write, new KeyrowError('refused', reason));
    }
  }

  async #attempt(writes: RowWrite[]): Promise<void> {
    if (writes.length === 0) return;
    await this.#session.run('SAVEPOINT keyrow');
    try {
      for (const statement of statementsFor(this.#table, writes)) await this.#session.run(statement);
      await this.#advanceSequences(writes);
    } catch (error) {
      if (!isRowFault(error)) throw error;
      await this.#session.run('ROLLBACK TO SAVEPOINT keyrow');
      if (writes.length === 1) return this.#fail(itemAt(writes, 0), error);
      await this.#attempt(writes.slice(0, writes.length >> 1));
      return this.#attempt(writes.slice(writes.length >> 1));
    }

    const rows = await this.#read(writes);
    for (const [index, write] of writes.entries()) {
      const distortion = this.#distortion(write, itemAt(rows, index));
      if (distortion) this.#results.set(write, new KeyrowError('invalid', distortion));
    }
    if (this.#open(writes).length < writes.length) {
      await this.#session.run('ROLLBACK TO SAVEPOINT keyrow');
      return this.#attempt(this.#open(writes));
    }
    for (const [index, write] of writes.entries()) {
      this.#results.set(write, {
        backward: this.#inverse(write, this.#locked.get(write) ?? null, itemAt(rows, index)),
      });
    }
  }

  /** The application's next insert must not be given a number that one of these has taken. */
  async #advanceSequences(writes: RowWrite[]): Promise<void> {
    const { sql, info } = this.#table;
    if (!sql.server.advanceSequence) return;
    for (const column of info.columns.filter(({ autoIncrement, type }) => autoIncrement && type.kind === 'integer')) {
      const numbers = writes
        .flatMap(({ set }) => new Map(set).get(column.name) ?? [])
        .filter((cell) => /^\d+$/.test(cell));
      const [highest] = numbers.map(BigInt).sort((a, b) => Number(b - a));
      if (highest !== undefined) await sql.server.advanceSequence(this.#session, info, column, highest);
    }
  }

  async #fail(write: RowWrite, error: KeyrowError): Promise<void> {
    const lostRace = isFault(error, 'duplicateKey') && !write.expect && (await this.#read([write]))[0];
    this.#results.set(write, lostRace ? 'changed' : error);
  }

  /** Strict mode still lets the server round a decimal, trim a space or change an `ENUM`'s case. */
  #distortion({ set }: RowWrite, stored: Row | null): Message | undefined {
    if (!set) return stored ? msg('sql.deleteIgnored') : undefined;
    if (!stored) return msg('sql.idDoesNotFit');
    for (const [name, sent] of set) {
      const position = this.#table.positionOf(name);
      const [column, cell = null] = [itemAt(this.#table.columns, position), stored[position]];
      const type = cell === sent ? undefined : columnType(column, UTC);
      if (!type || (sent !== null && cell !== null && type.match(bareValue(sent), cell))) continue;
      return msg('sql.cannotHoldValueExactly', {
        name,
        declared: column.declared,
        detail: cell === null ? 'NULL' : `"${type.show(cell).slice(0, 80)}"`,
      });
    }
    return undefined;
  }

  #inverse({ id, expect, set }: RowWrite, before: Row | null, after: Row | null): RowWrite {
    const image = (row: Row | null, names: string[]): RowCells | null =>
      row && names.map((name) => [name, row[this.#table.positionOf(name)] ?? null]);
    const namesIn = (cells: RowCells | null) => (cells ? [...new Set(cells.map((named) => named[0]))] : this.#writable);
    const guarded = namesIn(expect?.concat(set ?? []) ?? null);
    return { id, expect: image(after, guarded), set: image(before, namesIn(set)) };
  }
}

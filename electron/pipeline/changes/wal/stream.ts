import { hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { TableName } from '../../../../shared/tables.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { connectClient } from '../../../stores/sql/postgres/client.ts';
import * as wal from '../../../stores/sql/postgres/replication.ts';
import { type LogListener, type LogPosition, PositionLost } from '../log.ts';
import { type TableEvent, truncation } from '../table-events.ts';
import { assertPassed, checkPublication, checkServer } from './checks.ts';
import type { WalMessage } from './pgoutput.ts';
import { WalReader, walFailure } from './reader.ts';

const LOOK_EVERY_MS = 2000;

/** Unlike `sameTable` it minds case, as PostgreSQL does. */
const keyOf = ({ database, table }: TableName) => JSON.stringify([database, table]);
const shapeOf = ({ parts }: wal.Publication) =>
  JSON.stringify(
    parts.map(({ id, identity, published, columns, isLogged }) => [id, identity, published, columns, isLogged]),
  );
const filesOf = ({ parts }: wal.Publication) => parts.map(({ file }) => file).join();

/**
 * One slot, and those who listen to it. It never waits for them, so the server keeps no log on their account: an engine
 * that falls too far behind makes a full pass. The log says nothing of DDL, so it also looks at the catalogue.
 */
export class WalStream {
  /** Each has been given every transaction that was committed before its number. */
  readonly listeners = new Map<LogListener, number>();
  /** For a lasting slot, how far its changes are written. A temporary one lets go of whatever was handed on. */
  released = 0;
  position = 0;
  readonly #sql: Database;
  readonly #lasting: string | undefined;
  readonly #slot: string;
  readonly #closing = new AbortController();
  readonly #publications = new Map<string, wal.Publication>();
  readonly #used: Map<string, wal.Publication>;
  readonly #waiting = new Map<() => void, number>();
  #reader: WalReader | undefined;
  #system = '';
  #identity = '';
  /** Where the commit of the transaction that is being handed on begins. */
  #commit: number | undefined;
  #behindSince: number | undefined;

  /** `used` gathers the publications of this stream and of those before it. */
  constructor(sql: Database, used: Map<string, wal.Publication>, lasting?: string) {
    this.#used = used;
    this.#sql = sql;
    this.#lasting = lasting;
    this.#slot = lasting ?? wal.TEMPORARY_SLOT + randomBytes(8).toString('hex');
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  covers(tables: TableName[]): boolean {
    return !this.isClosed && tables.every((table) => this.#publications.has(keyOf(table)));
  }

  /**
   * Publishes the tables and then makes the slot, since a change that is older than its publication stops the stream.
   * The server waits for open writes first. With `from` it makes nothing, and throws `PositionLost` if it cannot resume.
   */
  async open(tables: TableName[], from?: LogPosition): Promise<void> {
    const sql = this.#sql;
    const facts = await wal.walFacts(sql);
    const reader = await WalReader.open(sql);
    this.#reader = reader;
    if (this.isClosed) reader.close();
    const { systemid, timeline } = await reader.run(wal.IDENTIFY_SYSTEM);
    this.#system = `${systemid} ${timeline}`;
    for (const table of new Map(tables.map((each) => [keyOf(each), each])).values()) {
      let publication = await wal.describePublication(sql, table, this.#lasting);
      assertPassed(checkPublication(sql, publication, facts));
      if (!from && !wal.isPublished(publication)) {
        await reader.run(wal.ensurePublication(publication, facts));
        publication = await wal.describePublication(sql, table, this.#lasting);
      }
      this.#note(publication);
    }
    const slot = this.#lasting ? await wal.slotFacts(sql, this.#slot) : undefined;
    if (slot && !slot.fits) throw new KeyrowError('refused', msg('wal.slotIsOthers', { slot: this.#slot }));
    if (from) {
      if (!slot || slot.isLost) throw new PositionLost(msg('wal.slotLost', { slot: this.#slot }));
      if (from.server !== this.#identity) throw new PositionLost(msg('wal.changedMeanwhile'));
      this.position = from.offset;
    } else {
      if (slot) await reader.run(wal.dropSlot(this.#slot));
      const { consistent_point = '' } = await reader.run(wal.createSlot(this.#slot, !this.#lasting));
      this.position = wal.parseLsn(consistent_point);
    }
    this.released = this.position;
  }

  start(): void {
    if (this.isClosed) return;
    this.#reader?.start(wal.startReplication(this.#slot, this.position, [...this.#publications.values()]), {
      message: (message, at) => this.#take(message, at),
      released: () => (this.#lasting ? this.released : this.position),
      failed: (error) => this.fail(error),
    });
    this.#keepLooking().catch((error) => this.fail(walFailure(error)));
  }

  /** Resolves once everything before `position` is handed on, or the stream has ended. */
  reaches(position: number): Promise<void> {
    return new Promise((resolve) =>
      this.isClosed || this.position >= position ? resolve() : this.#waiting.set(resolve, position),
    );
  }

  fail(error: Error, concerned = [...this.listeners.keys()]): void {
    for (const listener of concerned) this.listeners.delete(listener);
    if (this.listeners.size === 0) this.close();
    for (const listener of concerned) listener.failed(error);
  }

  close(): void {
    this.#closing.abort();
    this.#reader?.close();
    for (const resolve of this.#waiting.keys()) resolve();
  }

  /** A table that stays published would refuse updates if it lost its primary key one day. */
  async unpublish(): Promise<void> {
    if (this.#lasting || this.#used.size === 0) return;
    await this.#tryToRun(wal.dropUnusedPublications([...this.#used.values()], this.#slot));
  }

  /** A publication that an administrator made is not ours to drop. */
  async #tryToRun(statement: string): Promise<void> {
    if (this.#sql.readOnly) return;
    const client = await connectClient(this.#sql.target(), { settings: { lock_timeout: '1s' } }).catch(() => undefined);
    await client?.query(statement).catch(() => {});
    await client?.end();
  }

  #note(publication: wal.Publication): void {
    this.#publications.set(keyOf(publication.table), publication);
    this.#used.set(publication.name, publication);
    const all = [...this.#publications.values()].map((each) => shapeOf(each) + filesOf(each));
    this.#identity = hash('sha256', `${this.#system} ${all}`).slice(0, 16);
  }

  #take(message: WalMessage, at: number): void {
    if (message.type === 'begin') {
      this.#commit = message.commit;
    } else if (message.type === 'row') {
      const { relation, kind, row } = message;
      for (const table of this.#tablesOf([relation])) this.#give({ type: 'rows', ...table, kind, rows: [row], at });
    } else if (message.type === 'truncate') {
      for (const table of this.#tablesOf(message.relations)) this.#give(truncation(table.table, [table]));
    } else if (message.type === 'commit' || this.#commit === undefined) {
      this.#commit = undefined;
      this.#pass(Math.max(this.position, message.position));
    }
  }

  #tablesOf(relations: number[]): TableName[] {
    return [...this.#publications.values()].flatMap(({ table, parts }) =>
      parts.some(({ id }) => relations.includes(id)) ? table : [],
    );
  }

  #give(event: TableEvent): void {
    for (const [listener, from] of this.listeners) if ((this.#commit ?? from) >= from) listener.event(event);
  }

  #pass(offset: number): void {
    this.position = offset;
    const lagMs = this.#behindSince === undefined ? 0 : Date.now() - this.#behindSince;
    for (const [listener, from] of this.listeners) {
      if (offset >= from) listener.reached({ server: this.#identity, file: '', offset }, lagMs);
    }
    for (const [resolve, position] of this.#waiting) if (offset >= position && this.#waiting.delete(resolve)) resolve();
  }

  async #keepLooking(): Promise<void> {
    const sql = this.#sql;
    for (;;) {
      await sleep(LOOK_EVERY_MS, undefined, { signal: this.#closing.signal });
      const changes = [];
      for (const known of this.#publications.values()) {
        const now = await wal.describePublication(sql, known.table, this.#lasting);
        if (now.parts.some(({ identity }) => identity.length === 0)) await this.#tryToRun(wal.dropPublication(now));
        changes.push({
          now,
          isReshaped: shapeOf(now) !== shapeOf(known),
          isRewritten: filesOf(now) !== filesOf(known),
        });
      }
      const facts = await wal.walFacts(sql);
      assertPassed(checkServer(facts));
      // A TRUNCATE also gives a table a new file, and must be heard as what it is first.
      this.#behindSince = Date.now();
      await this.reaches(wal.parseLsn(facts.end));
      this.#behindSince = undefined;
      for (const { now, isReshaped, isRewritten } of changes) {
        const { table } = now;
        if (isReshaped) {
          this.#publications.delete(keyOf(table));
          const concerned = [...this.listeners.keys()].filter(({ tables }) => tables.map(keyOf).includes(keyOf(table)));
          this.fail(new PositionLost(msg('wal.redefined', { table: table.table })), concerned);
        } else if (isRewritten) {
          this.#give({ type: 'opaque', reason: msg('wal.rewritten', { table: table.table }), tables: [table] });
          this.#note(now);
        }
      }
    }
  }
}

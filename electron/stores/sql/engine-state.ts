import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { errnoOf, NO_SUCH_TABLE } from './failures.ts';
import { hex } from './literals.ts';
import type { SqlSession, SqlStore } from './store.ts';

export const STATE_TABLE = 'keyrow_state';

export const CREATE_STATE_TABLE = `CREATE TABLE IF NOT EXISTS ${STATE_TABLE} (
  engine_id VARBINARY(32) NOT NULL, kind VARBINARY(16) NOT NULL, id VARBINARY(32) NOT NULL, content MEDIUMBLOB NOT NULL,
  PRIMARY KEY (engine_id, kind, id)
) ENGINE = InnoDB COMMENT = 'Keyrow: checkpoints, parked records and the ledger of drained counters'`;

const BATCH = 500;

const hexText = (text: string) => hex(utf8(text));

/** Undefined if the table was never made. */
async function ifMade<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof KeyrowError && errnoOf(error.cause) === NO_SUCH_TABLE) return undefined;
    throw error;
  }
}

/** Also false if the account may not see it. */
export async function hasStateTable(sql: SqlStore): Promise<boolean> {
  const where = `table_schema = DATABASE() AND table_name = '${STATE_TABLE}'`;
  return (await sql.rows(`SELECT 1 FROM information_schema.tables WHERE ${where}`)).length > 0;
}

/** Needs the right to create tables only if the table is not there. */
export async function makeStateTable(sql: SqlStore): Promise<void> {
  if (await hasStateTable(sql)) return;
  await sql.transaction('write', (session) => session.run(CREATE_STATE_TABLE));
}

/** Every engine's entries of one kind. None if the table is not there, or the account may not see it. */
export async function entriesOfKind(sql: SqlStore, kind: string): Promise<[engine: Bytes, content: Bytes][]> {
  if (!(await hasStateTable(sql))) return [];
  return sql.rows(`SELECT engine_id, content FROM ${STATE_TABLE} WHERE kind = ${hexText(kind)}`);
}

/** One engine's entries of one kind in the state table. */
export class StateRows {
  readonly #sql: SqlStore;
  readonly #owner: string;
  readonly #owned: string;

  constructor(sql: SqlStore, engine: string, kind: string) {
    this.#sql = sql;
    this.#owner = `${hexText(engine)}, ${hexText(kind)}`;
    this.#owned = `FROM ${STATE_TABLE} WHERE engine_id = ${hexText(engine)} AND kind = ${hexText(kind)}`;
  }

  async all(): Promise<Bytes[]> {
    return (await ifMade(this.#sql.rows<[Bytes]>(`SELECT content ${this.#owned}`)))?.flat() ?? [];
  }

  /** The first `limit` entries after the id `after`, in order of id. */
  async page(after: string, limit: number): Promise<[id: Bytes, content: Bytes][]> {
    const statement = `SELECT id, content ${this.#owned} AND id > ${hexText(after)} ORDER BY id LIMIT ${limit}`;
    return (await ifMade(this.#sql.rows<[Bytes, Bytes]>(statement))) ?? [];
  }

  /** Those of `ids` that have an entry. */
  async among(ids: string[], session: Pick<SqlSession, 'rows'> = this.#sql): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    return new Set((await session.rows<[Bytes]>(`SELECT id ${this.#owned} AND id IN (${ids.map(hexText)})`)).flat());
  }

  /** The entries of those `ids` that have one. */
  async read(ids: string[]): Promise<Map<string, Bytes>> {
    if (ids.length === 0) return new Map();
    const statement = `SELECT id, content ${this.#owned} AND id IN (${ids.map(hexText)})`;
    return new Map((await ifMade(this.#sql.rows<[Bytes, Bytes]>(statement))) ?? []);
  }

  /** Fails on an id that is there already, having waited for any transaction that is adding it. */
  async insert(session: SqlSession, entries: [id: string, content: Bytes][]): Promise<void> {
    if (entries.length > 0) await session.run(`INSERT INTO ${this.#values(entries)}`);
  }

  async delete(session: SqlSession, ids: string[]): Promise<void> {
    if (ids.length > 0) await session.run(`DELETE ${this.#owned} AND id IN (${ids.map(hexText)})`);
  }

  async put(entries: [id: string, content: Bytes][]): Promise<void> {
    for (const batch of inBatches(entries, BATCH)) {
      await this.#sql.transaction('write', (session) => session.run(`REPLACE INTO ${this.#values(batch)}`));
    }
  }

  async remove(ids: string[]): Promise<void> {
    for (const batch of inBatches(ids, BATCH)) {
      await this.#sql.transaction('write', (session) => this.delete(session, batch));
    }
  }

  #values(entries: [string, Bytes][]): string {
    const rows = entries.map(([id, content]) => `(${this.#owner}, ${hexText(id)}, ${hex(content)})`);
    return `${STATE_TABLE} (engine_id, kind, id, content) VALUES ${rows}`;
  }
}

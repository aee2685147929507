import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { Database, SqlSession } from './database.ts';
import { isFault } from './failures.ts';

export const STATE_TABLE = 'keyrow_state';

const BATCH = 500;

/** Undefined if the table was never made. */
async function ifMade<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isFault(error, 'noSuchTable')) return undefined;
    throw error;
  }
}

/** Also false if the account may not see it. */
async function hasStateTable(sql: Database): Promise<boolean> {
  return (await sql.catalog.tables({ table: STATE_TABLE })).length > 0;
}

/** Needs the right to create tables only if the table is not there. */
export async function makeStateTable(sql: Database): Promise<void> {
  if (await hasStateTable(sql)) return;
  await sql
    .transaction('write', (session) => session.run(sql.dialect.createStateTable(STATE_TABLE)))
    .catch(async (error) => {
      // Another engine may be making it too.
      if (!(await hasStateTable(sql))) throw error;
    });
}

/** Every engine's entries of one kind. None if the table is not there, or the account may not see it. */
export async function entriesOfKind(sql: Database, kind: string): Promise<[engine: Bytes, content: Bytes][]> {
  if (!(await hasStateTable(sql))) return [];
  return sql.rows(`SELECT engine_id, content FROM ${STATE_TABLE} WHERE kind = ${sql.dialect.bytes(utf8(kind))}`);
}

/** One engine's entries of one kind in the state table. */
export class StateRows {
  readonly #sql: Database;
  readonly #owner: string;
  readonly #owned: string;
  readonly #text = (text: string) => this.#sql.dialect.bytes(utf8(text));

  constructor(sql: Database, engine: string, kind: string) {
    this.#sql = sql;
    this.#owner = `${this.#text(engine)}, ${this.#text(kind)}`;
    this.#owned = `FROM ${STATE_TABLE} WHERE engine_id = ${this.#text(engine)} AND kind = ${this.#text(kind)}`;
  }

  async all(): Promise<Bytes[]> {
    return (await ifMade(this.#sql.rows<[Bytes]>(`SELECT content ${this.#owned}`)))?.flat() ?? [];
  }

  /** The first `limit` entries after the id `after`, in order of id. */
  async page(after: string, limit: number): Promise<[id: Bytes, content: Bytes][]> {
    const statement = `SELECT id, content ${this.#owned} AND id > ${this.#text(after)} ORDER BY id LIMIT ${limit}`;
    return (await ifMade(this.#sql.rows<[Bytes, Bytes]>(statement))) ?? [];
  }

  /** Those of `ids` that have an entry. */
  async among(ids: string[], session: Pick<SqlSession, 'rows'> = this.#sql): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    return new Set((await session.rows<[Bytes]>(`SELECT id ${this.#owned} AND id IN (${ids.map(this.#text)})`)).flat());
  }

  /** The entries of those `ids` that have one. */
  async read(ids: string[]): Promise<Map<string, Bytes>> {
    if (ids.length === 0) return new Map();
    const statement = `SELECT id, content ${this.#owned} AND id IN (${ids.map(this.#text)})`;
    return new Map((await ifMade(this.#sql.rows<[Bytes, Bytes]>(statement))) ?? []);
  }

  /** Fails on an id that is there already, having waited for any transaction that is adding it. */
  async insert(session: SqlSession, entries: [id: string, content: Bytes][]): Promise<void> {
    if (entries.length > 0) await session.run(`INSERT INTO ${this.#values(entries)}`);
  }

  async delete(session: SqlSession, ids: string[]): Promise<void> {
    if (ids.length > 0) await session.run(`DELETE ${this.#owned} AND id IN (${ids.map(this.#text)})`);
  }

  async put(entries: [id: string, content: Bytes][]): Promise<void> {
    for (const batch of inBatches(entries, BATCH)) {
      await this.#sql.transaction('write', (session) => session.run(this.#sql.dialect.putState(this.#values(batch))));
    }
  }

  async remove(ids: string[]): Promise<void> {
    for (const batch of inBatches(ids, BATCH)) {
      await this.#sql.transaction('write', (session) => this.delete(session, batch));
    }
  }

  #values(entries: [string, Bytes][]): string {
    const rows = entries.map(
      ([id, content]) => `(${this.#owner}, ${this.#text(id)}, ${this.#sql.dialect.bytes(content)})`,
    );
    return `${STATE_TABLE} (engine_id, kind, id, content) VALUES ${rows}`;
  }
}

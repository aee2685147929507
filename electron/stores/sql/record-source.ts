import { inBatches, itemAt } from '../../../shared/batches.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { QUERY_NAME } from '../../../shared/settings/mapping.ts';
import { MAX_RECORD_ROWS } from '../../../shared/settings/related.ts';
import type { Bindings } from '../../model/mapping/bindings.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Relation } from '../../model/mapping/relations.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { Cell, Database } from './database.ts';
import { tableExpression } from './expressions.ts';
import { groupKey, IDS_PER_STATEMENT, isWhole, RelatedRows } from './related-rows.ts';
import { type Query, Table } from './table.ts';

/** Stands in place of a record that is not read, and is the reason. */
export const TOO_MANY_ROWS = Symbol('TOO_MANY_ROWS');
export type RecordRow = Row | null | typeof TOO_MANY_ROWS;

interface ReadOptions {
  signal?: AbortSignal;
  /** With `rows: any`: for each record, the ids that its items hold. */
  itemIds?: Id[][];
}

interface Reading {
  query: Query;
  /** How many more related rows may be read. */
  left: number;
}

const ZERO = utf8('0');

/**
 * What the rows say that a mapping's records should be. A batch costs one statement for each relation, whatever its size.
 */
export class RecordSource {
  /** The record's own row. For a list or a count only its id columns are used. */
  readonly table: Table;
  readonly #mapping: Mapping;
  readonly #readers = new Map<Relation, RelatedRows>();
  /** Shrinks when a batch has too many related rows. */
  #batchSize = Infinity;

  constructor(sql: Database, mapping: Mapping) {
    const { table, identity, bindings, settings } = mapping;
    this.#mapping = mapping;
    this.table = new Table(sql, table, identity.columns, bindings.columns, settings.where);
    const addReaders = ({ relations }: Bindings) => {
      for (const relation of relations) {
        this.#readers.set(relation, new RelatedRows(sql, relation));
        addReaders(relation.bindings);
      }
    };
    addReaders(bindings);
  }

  /** Fails, with the server's reason, if a table cannot be read or a filter is wrong. */
  async assertReadable(): Promise<void> {
    if (!this.#mapping.settings.rows) await this.table.assertReadable();
    for (const reader of this.#readers.values()) await reader.assertReadable();
  }

  /** Every record's own row, without its relations. A list or a count has one wherever it has rows. */
  async *pages(signal?: AbortSignal, mostRows?: () => number): AsyncGenerator<Row[]> {
    const { settings, table, identity } = this.#mapping;
    if (!settings.rows) return yield* this.table.pages(signal, mostRows);
    if (identity.columns.length === 0) return yield [[]];
    if (settings.rows === 'any') return;
    const { dialect } = this.table.sql;
    const names = identity.columns.map(({ name }) => dialect.name(name));
    const query = `SELECT DISTINCT ${names} FROM ${tableExpression(dialect, table)} WHERE (${settings.where ?? 'TRUE'})`;
    const groups = { ...table, name: QUERY_NAME, query, isView: true, uniqueKeys: [] };
    yield* new Table(this.table.sql, groups, identity.columns, identity.columns).pages(signal, mostRows);
  }

  /** Gives rows of `pages` their relations, each table as it is now. False if they have too many rows to read together. */
  async addRelated(rows: Row[], signal?: AbortSignal): Promise<boolean> {
    if (rows.length > this.#batchSize) return false;
    const query: Query = (statement) => this.table.sql.rows(statement, signal);
    return this.#attach(this.#mapping.bindings, rows, { query, left: MAX_RECORD_ROWS });
  }

  /**
   * For each id, its row with its relations as they were at one moment, or null. As with `Table.byIds`, a row's own id may
   * be spelled otherwise.
   */
  async byIds(ids: Id[], { signal, itemIds }: ReadOptions = {}): Promise<RecordRow[]> {
    const { sql } = this.table;
    if (this.#mapping.isSingleRow) return this.table.byIds(ids, (statement) => sql.rows(statement, signal));
    const records: RecordRow[] = [];
    while (records.length < ids.length) {
      const [start, end] = [records.length, Math.min(ids.length, records.length + this.#batchSize)];
      const read = (query: Query) => this.#read(ids.slice(start, end), query, itemIds?.slice(start, end));
      const batch = await sql.snapshot(read, signal);
      if (batch) records.push(...batch);
      else if (end - start === 1) records.push(TOO_MANY_ROWS);
      this.#batchSize = batch ? Math.ceil(this.#batchSize * 1.25) : Math.ceil((end - start) / 4);
    }
    return records;
  }

  async #read(ids: Id[], query: Query, itemIds: Id[][] | undefined): Promise<(Row | null)[] | undefined> {
    const { settings, bindings } = this.#mapping;
    const rows = settings.rows ? ids.map((id): Row => [...id]) : await this.table.byIds(ids, query);
    const present = [...new Set(rows.filter((row) => row !== null))];
    return (await this.#attach(bindings, present, { query, left: MAX_RECORD_ROWS }, itemIds)) ? rows : undefined;
  }

  /** Gives rows their related rows and flattened cells. False if there are too many. */
  async #attach(bindings: Bindings, rows: Row[], reading: Reading, itemIds?: Id[][]): Promise<boolean> {
    if (bindings.relations.length === 0) return true;
    for (const row of rows) row.related = new Array(bindings.relations.length);
    for (const [place, relation] of bindings.relations.entries()) {
      const wanted = itemIds?.flat() ?? rows.map((row) => relation.from.map((at) => row[at] ?? null));
      const groups = await this.#groupsOf(relation, wanted, reading);
      if (!groups) return false;
      const rowsOf = (id: Cell[]) => (isWhole(id) && groups.get(groupKey(id))) || [];
      rows.forEach((row, at) => {
        // An item that is cached twice is compared twice.
        (row.related as Row[][])[place] = itemIds
          ? itemAt(itemIds, at).flatMap(rowsOf).map(copyOf)
          : rowsOf(itemAt(wanted, at));
      });
    }
    for (const { source, position } of bindings.all) {
      if (source) for (const row of rows) row[position] = cellAt(bindings, row, source);
    }
    return true;
  }

  /** A relation's rows, with their own relations, for each of these ids. Undefined if there are too many. */
  async #groupsOf(relation: Relation, wanted: Cell[][], reading: Reading): Promise<Map<string, Row[]> | undefined> {
    const distinct = new Map<string, Id>();
    for (const id of wanted) if (isWhole(id)) distinct.set(groupKey(id), id);
    let groups = new Map<string, Row[]>();
    for (const ids of inBatches([...distinct.values()], IDS_PER_STATEMENT)) {
      const read = await this.#readers.get(relation)?.read(ids, reading.query, reading.left);
      if (!read) return undefined;
      for (const group of read.values()) reading.left -= group.length;
      groups = groups.size === 0 ? read : new Map([...groups, ...read]);
    }
    const isLast = relation.bindings.relations.length === 0;
    return isLast || (await this.#attach(relation.bindings, [...groups.values()].flat(), reading)) ? groups : undefined;
  }
}

const copyOf = (row: Row): Row => Object.assign([], row);

function cellAt(start: Bindings, own: Row, { relations, position }: { relations: Relation[]; position: number }): Cell {
  let [bindings, row]: [Bindings, Row | undefined] = [start, own];
  for (const relation of relations) {
    if (!row) return null;
    row = row.related?.[bindings.relations.indexOf(relation)]?.[0];
    if (relation.kind === 'count') return row?.[0] ?? ZERO;
    bindings = relation.bindings;
  }
  return row?.[position] ?? null;
}

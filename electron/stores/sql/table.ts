import { itemAt } from '../../../shared/batches.ts';
import { showBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { Cell, Database } from './database.ts';
import { assertOneExpression, holdsOneOf, rangeAround, startingAt, tableExpression } from './expressions.ts';

const PAGE_ROWS = 1000;
/** A view may be computed anew for each page. */
const VIEW_PAGE_ROWS = 20_000;

export type Query = (statement: string) => Promise<Row[]>;

/** Reads some columns of a table or view. A row holds `columns`, which begin with `idColumns`. */
export class Table {
  readonly sql: Database;
  readonly info: TableInfo;
  readonly idColumns: ColumnInfo[];
  readonly columns: ColumnInfo[];
  readonly quotedName: string;
  readonly #cells: string;
  readonly #positions: Map<string, number>;
  readonly #filter: string | undefined;

  constructor(sql: Database, info: TableInfo, idColumns: ColumnInfo[], columns: ColumnInfo[], where?: string) {
    if (where !== undefined) assertOneExpression(sql.dialect, where);
    this.sql = sql;
    this.info = info;
    this.idColumns = idColumns;
    this.columns = columns;
    this.quotedName = tableExpression(sql.dialect, info);
    this.#cells = columns.map(sql.dialect.cell).join(', ');
    this.#positions = new Map(columns.map(({ name }, at) => [name, at] as const).reverse());
    this.#filter = where && `(${where})`;
  }

  /** The same table with these columns after its id's, and no filter. */
  withColumns(columns: ColumnInfo[]): Table {
    return new Table(this.sql, this.info, this.idColumns, [...new Set([...this.idColumns, ...columns])]);
  }

  whole(): Table {
    return this.withColumns(this.info.columns);
  }

  /** Equal for rows and ids whose ids have the same bytes. */
  idText(row: readonly Cell[]): string {
    return this.idColumns.length === 1 ? String(row[0]) : row.slice(0, this.idColumns.length).join('\u0100');
  }

  /** A column's place in a row, or -1. */
  positionOf(name: string): number {
    return this.#positions.get(name) ?? -1;
  }

  literal(column: ColumnInfo, cell: Cell): string {
    return this.sql.dialect.literal(column, cell);
  }

  hasId(ids: readonly Id[]): string {
    return holdsOneOf(this.sql.dialect, this.idColumns, ids);
  }

  /** The ids of the last rows, in descending order of id. */
  latestIds(limit: number): Promise<Cell[][]> {
    const { dialect } = this.sql;
    const order = this.idColumns.map(({ name }) => `${dialect.name(name)} DESC`);
    return this.sql.rows(
      `SELECT ${this.idColumns.map(dialect.cell)} FROM ${this.quotedName} ORDER BY ${order} LIMIT ${limit}`,
    );
  }

  /** Fails, with the server's reason, if the table cannot be read or the filter is wrong. */
  async assertReadable(): Promise<void> {
    await this.sql.rows(`SELECT ${this.#cells} FROM ${this.quotedName} WHERE ${this.#filter ?? 'TRUE'} LIMIT 0`);
  }

  /** Every row, paged by key. A row that exists throughout is seen, whatever is written meanwhile. */
  async *pages(signal?: AbortSignal, mostRows = () => Infinity): AsyncGenerator<Row[]> {
    const { dialect } = this.sql;
    const order = this.#pageOrder();
    const ordinals = order.flatMap((column) => dialect.ordinal?.(column) ?? []);
    const present = order
      .filter((column) => column.nullable)
      .map((column) => `${dialect.name(column.name)} IS NOT NULL`);
    for (let from = 'TRUE'; ; ) {
      const size = Math.min(mostRows(), this.info.isView ? VIEW_PAGE_ROWS : PAGE_ROWS * this.sql.distance.batches);
      const where = [from, ...present, this.#filter ?? 'TRUE'].join(' AND ');
      const sorted = `ORDER BY ${order.map((column) => dialect.name(column.name))} LIMIT ${size + 1}`;
      const rows = await this.sql.rows(
        `SELECT ${[this.#cells, ...ordinals]} FROM ${this.quotedName} WHERE ${where} ${sorted}`,
        signal,
      );
      if (this.info.isView) this.#index(rows);
      const next = rows.length > size ? rows.pop() : undefined;
      if (ordinals.length > 0) for (const row of rows) row.length = this.columns.length;
      yield rows;
      if (!next) return;
      const [previous, following] = [from, this.#startingAt(order, next)];
      if (previous === following) throw this.#duplicate(next);
      from = following;
    }
  }

  /**
   * For each id, its row or null. Under a collation that ignores case, accents or trailing spaces, the row may be one whose
   * own id is spelled otherwise: check with `idText`.
   */
  async byIds(ids: readonly Id[], query: Query, lock = ''): Promise<(Row | null)[]> {
    if (ids.length === 0) return [];
    const found = this.#index(await this.#select(ids, query, lock));
    const rows = ids.map((id) => found.get(this.idText(id)) ?? null);
    if (found.size === 0 || !this.idColumns.some((column) => kindOf(column) === 'text')) return rows;

    // The server does not say which id a row answered, so the unanswered ones are narrowed down by halves.
    const findRespelled = async (positions: number[]): Promise<void> => {
      const [row] =
        positions.length > 0
          ? await this.#select(
              positions.map((at) => itemAt(ids, at)),
              query,
              lock,
            )
          : [];
      if (!row) return;
      if (positions.length === 1) rows[itemAt(positions, 0)] = row;
      else for (const half of [positions.splice(positions.length >> 1), positions]) await findRespelled(half);
    };
    await findRespelled([...rows.keys()].filter((at) => rows[at] === null));
    return rows;
  }

  /** Up to `most` of the rows that have one of these ids, which need not be unique. */
  some(ids: readonly Id[], most: number, signal?: AbortSignal): Promise<Row[]> {
    const where = this.idColumns.length > 0 ? this.hasId(ids) : 'TRUE';
    return this.sql.rows(`SELECT ${this.#cells} FROM ${this.quotedName} WHERE ${where} LIMIT ${most}`, signal);
  }

  /** The filter is a column, not a condition, so that a row outside it is locked too and cannot slip in unseen. */
  async #select(ids: readonly Id[], query: Query, lock: string): Promise<Row[]> {
    const cells = this.#filter ? `${this.#cells}, ${this.#filter} IS TRUE` : this.#cells;
    // In any index but the primary key, MariaDB keeps its lock on the entry after a range.
    const mayRange = !lock || String(this.info.uniqueKeys[0]) === this.idColumns[0]?.name;
    // No other row may be locked, and a view's other rows may repeat an id.
    const isExact = lock !== '' || this.info.isView;
    const where = (mayRange && rangeAround(this.sql.dialect, this.idColumns, ids, isExact)) || this.hasId(ids);
    const rows = await query(`SELECT ${cells} FROM ${this.quotedName} WHERE ${where} ${lock}`);
    return this.#filter ? rows.filter((row) => row.pop() === '1') : rows;
  }

  #index(rows: Row[]): Map<string, Row> {
    const byId = new Map<string, Row>();
    for (const row of rows) {
      const id = this.idText(row);
      if (byId.has(id)) throw this.#duplicate(row);
      byId.set(id, row);
    }
    return byId;
  }

  #duplicate(row: Row): KeyrowError {
    const id = this.idColumns.map((column, at) => `${column.name} = ${showBytes(row[at] ?? utf8('NULL'))}`).join(', ');
    return new KeyrowError('invalid', msg('sql.severalRows', { info: this.info.name, id }));
  }

  /** The columns of a unique index among the id's, in the index's order. */
  #pageOrder(): ColumnInfo[] {
    const indexes = this.info.uniqueKeys.map((names) =>
      names.map((name) => this.idColumns.find((column) => column.name === name)),
    );
    return indexes.find((columns) => columns.every((column) => column !== undefined)) ?? this.idColumns;
  }

  #startingAt(order: ColumnInfo[], row: Row): string {
    const { dialect } = this.sql;
    const ordinals = order.filter((column) => dialect.ordinal?.(column));
    const values = order.map((column) =>
      ordinals.includes(column)
        ? Number(row[this.columns.length + ordinals.indexOf(column)])
        : this.literal(column, itemAt(row, this.columns.indexOf(column))),
    );
    return startingAt(dialect, order, values);
  }
}

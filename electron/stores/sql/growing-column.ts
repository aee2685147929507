import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { isIndexed } from './catalog.ts';
import type { Cell } from './database.ts';
import { Table } from './table.ts';

const PAGE_ROWS = 2000;

/** Finds the rows of a table by a column that grows with each change. The mapping's filter is left out: a row may leave it. */
export class GrowingColumn {
  readonly #table: Table;
  readonly #column: ColumnInfo;
  readonly #name: string;

  constructor(table: Table, column: ColumnInfo) {
    this.#table = table;
    this.#column = column;
    this.#name = table.sql.dialect.name(column.name);
  }

  /** The highest value, and the server's clock in epoch seconds. */
  async sight(signal: AbortSignal): Promise<{ highest: Cell; at: number }> {
    const { sql, quotedName } = this.#table;
    // Nothing could ever follow infinity, and some servers sort NULL above all.
    const known = this.#column.type.hasInfinity
      ? `${this.#name} > '-infinity' AND ${this.#name} < 'infinity'`
      : `${this.#name} IS NOT NULL`;
    const highest = `SELECT ${sql.dialect.cell(this.#column)} FROM ${quotedName} WHERE ${known} ORDER BY ${this.#name} DESC LIMIT 1`;
    const [[cell = null, now] = []] = await sql.rows(`SELECT (${highest}), ${sql.dialect.now}`, signal);
    return { highest: cell, at: Number(now) };
  }

  /** The ids of the rows with `from` or more, in pages. Rows that share a value are all read, however many they are. */
  async *idsFrom(from: Cell, signal: AbortSignal): AsyncGenerator<Cell[][]> {
    const { sql, info, idColumns, quotedName } = this.#table;
    const cells = [...idColumns, this.#column].map(sql.dialect.cell).join(', ');
    for (let where = from === null ? `${this.#name} IS NOT NULL` : this.#beyond('>=', from); ; ) {
      const rows = await sql.rows(
        `SELECT ${cells} FROM ${quotedName} WHERE ${where} ORDER BY ${this.#name} LIMIT ${PAGE_ROWS}`,
        signal,
      );
      const values = rows.map((row) => row.pop() as Bytes);
      if (rows.length < PAGE_ROWS) return yield rows;

      const last = itemAt(values, PAGE_ROWS - 1);
      yield rows.slice(0, values.indexOf(last));
      const tie = `${this.#name} = ${this.#table.literal(this.#column, last)}`;
      yield* new Table(sql, info, idColumns, idColumns, tie).pages(signal, () => PAGE_ROWS);
      where = this.#beyond('>', last);
    }
  }

  isIndexed(): Promise<boolean> {
    return isIndexed(this.#table.sql, this.#table.info, this.#column);
  }

  get addIndexStatement(): string {
    return this.#table.sql.catalog.addIndex(this.#table.quotedName, this.#name);
  }

  get stampOnUpdateStatement(): string {
    return this.#table.sql.dialect.stampOnUpdate(this.#table.quotedName, this.#column);
  }

  #beyond(comparison: '>=' | '>', cell: Bytes): string {
    const special = this.#table.sql.dialect.beyond?.(this.#column, comparison, cell);
    return special ?? `${this.#name} ${comparison} ${this.#table.literal(this.#column, cell)}`;
  }
}

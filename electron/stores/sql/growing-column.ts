import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { isIndexed } from './catalog.ts';
import { cellExpression, quoteName } from './literals.ts';
import type { Cell } from './store.ts';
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
    this.#name = quoteName(column.name);
  }

  /** The highest value, and the server's clock in epoch seconds. */
  async sight(signal: AbortSignal): Promise<{ highest: Cell; at: number }> {
    const highest = `SELECT ${cellExpression(this.#column)} FROM ${this.#table.quotedName} ORDER BY ${this.#name} DESC LIMIT 1`;
    const [[cell = null, now] = []] = await this.#table.sql.rows(`SELECT (${highest}), UNIX_TIMESTAMP()`, signal);
    return { highest: cell, at: Number(now) };
  }

  /** The ids of the rows with `from` or more, in pages. Rows that share a value are all read, however many they are. */
  async *idsFrom(from: Cell, signal: AbortSignal): AsyncGenerator<Cell[][]> {
    const { sql, info, idColumns, quotedName } = this.#table;
    const cells = [...idColumns, this.#column].map(cellExpression).join(', ');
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
      yield* new Table(sql, info, idColumns, idColumns, tie).pages(signal, PAGE_ROWS);
      where = this.#beyond('>', last);
    }
  }

  isIndexed(): Promise<boolean> {
    return isIndexed(this.#table.sql, this.#table.info, this.#column);
  }

  get addIndexStatement(): string {
    return `ALTER TABLE ${this.#table.quotedName} ADD INDEX (${this.#name});`;
  }

  get stampOnUpdateStatement(): string {
    const { declared } = this.#column;
    const now = `CURRENT_TIMESTAMP${/\(\d\)/.exec(declared)?.[0] ?? ''}`;
    return `ALTER TABLE ${this.#table.quotedName} MODIFY ${this.#name} ${declared} NOT NULL DEFAULT ${now} ON UPDATE ${now};`;
  }

  /**
   * Servers compare a `TIMESTAMP` by its wall-clock time, so before the clocks go back the indexed bound drops by as
   * much, and the instant decides.
   */
  #beyond(comparison: '>=' | '>', cell: Bytes): string {
    if (this.#column.type.kind !== 'timestamp')
      return `${this.#name} ${comparison} ${this.#table.literal(this.#column, cell)}`;
    const seconds = /^[\d.]+$/.test(cell) ? cell : 0;
    const wall = `LEAST(FROM_UNIXTIME(${seconds}), FROM_UNIXTIME(${seconds} + 3600) - INTERVAL 1 HOUR)`;
    return `${this.#name} >= ${wall} AND UNIX_TIMESTAMP(${this.#name}) ${comparison} ${seconds}`;
  }
}

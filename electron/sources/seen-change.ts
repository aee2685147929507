import type { RecordRef } from '../../shared/findings.ts';
import type { RowChange, ShownRow } from '../../shared/row-change.ts';
import { columnType } from '../mapping/types/index.ts';
import { sameTable } from '../sql/logged-statement.ts';
import type { FollowedTable } from './followed-table.ts';
import type { RowImage, RowImages, RowsEvent, TableEvent } from './table-events.ts';

/** A change to one row of a mapped table. Its values cost nothing until they are asked for. */
export class SeenChange {
  readonly mapping: string;
  readonly kind: RowChange['kind'];
  /** When it arrived, in fractional epoch milliseconds. */
  readonly at: number;
  readonly before: RowImage | undefined;
  readonly after: RowImage | undefined;
  readonly #table: FollowedTable;

  constructor(table: FollowedTable, { kind, at }: RowsEvent, { before, after }: RowImages) {
    this.#table = table;
    this.mapping = table.mapping.name;
    this.kind = kind;
    this.at = at;
    this.before = before;
    this.after = after;
  }

  /** Its record; the old and then the new one if the id changed; none if the id is not certain. */
  get refs(): RecordRef[] {
    return this.#table.refsOf(this) ?? [];
  }

  show(): RowChange {
    const { kind, at, before, after } = this;
    const table = this.#table.name.table;
    return { table, kind, at, before: before && this.#shown(before), after: after && this.#shown(after) };
  }

  #shown(row: RowImage): ShownRow {
    const { table, zone } = this.#table.mapping;
    return table.columns.flatMap((column): ShownRow => {
      const cell = row.cell(column);
      const value = cell ? columnType(column, zone).show(cell) : row.spelled(column.name);
      return value === undefined ? [] : [[column.name, value]];
    });
  }
}

export function changesIn(event: TableEvent, table: FollowedTable): SeenChange[] {
  if (event.type !== 'rows' || !sameTable(event, table.name)) return [];
  return event.rows.map((row) => new SeenChange(table, event, row));
}

import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { RowChange, ShownRow } from '../../../shared/row-change.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import type { Dependency } from '../../model/mapping/dependencies.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import type { FollowedMapping } from './followed-mapping.ts';
import type { RowImage, RowImages, RowsEvent, TableEvent } from './table-events.ts';

/** A change to one row of one of a mapping's tables. Its values cost nothing until they are asked for. */
export class SeenChange {
  readonly mapping: string;
  readonly kind: RowChange['kind'];
  /** When it arrived, in fractional epoch milliseconds. */
  readonly at: number;
  readonly before: RowImage | undefined;
  readonly after: RowImage | undefined;
  /** The places where the mapping takes rows from that table. */
  readonly dependencies: Dependency[];
  readonly #table: FollowedMapping;

  constructor(
    table: FollowedMapping,
    dependencies: Dependency[],
    { kind, at }: RowsEvent,
    { before, after }: RowImages,
  ) {
    this.#table = table;
    this.dependencies = dependencies;
    this.mapping = table.mapping.name;
    this.kind = kind;
    this.at = at;
    this.before = before;
    this.after = after;
  }

  get table(): TableInfo {
    return itemAt(this.dependencies, 0).table;
  }

  /** The record whose own row it is; the old and then the new one if the id changed; none if the id is not certain. */
  get refs(): RecordRef[] {
    return (this.dependencies[0]?.isOwn && this.#table.refsOf(this)) || [];
  }

  show(): RowChange {
    const { kind, at, before, after } = this;
    const table = this.table.name;
    return { table, kind, at, before: before && this.#shown(before), after: after && this.#shown(after) };
  }

  #shown(row: RowImage): ShownRow {
    const { zone } = this.#table.mapping;
    return this.table.columns.flatMap((column): ShownRow => {
      const cell = row.cell(column);
      const value = cell ? columnType(column, zone).show(cell) : row.spelled(column.name);
      return value === undefined ? [] : [[column.name, value]];
    });
  }
}

export function changesIn(event: TableEvent, table: FollowedMapping): SeenChange[] {
  if (event.type !== 'rows') return [];
  const dependencies = table.dependenciesOn(event);
  return dependencies.length > 0 ? event.rows.map((row) => new SeenChange(table, dependencies, event, row)) : [];
}

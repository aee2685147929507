import { isDeepStrictEqual } from 'node:util';
import type { Holder } from '../../../shared/api/tables.ts';
import { itemAt } from '../../../shared/batches.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Binding, Bindings } from '../../model/mapping/bindings.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { RelatedComparison } from '../../model/mapping/related-comparison.ts';
import { cellOf, type ItemPair, itemPath, memberPath } from '../../model/mapping/related-items.ts';
import type { Relation } from '../../model/mapping/relations.ts';
import type { Opened, Row } from '../../model/mapping/shapes/shape.ts';
import { fieldName } from '../../model/mapping/shown.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { Cell } from '../../stores/sql/database.ts';
import { folded } from '../../stores/sql/related-rows.ts';
import type { Cells } from './rows.ts';

/** Where a record holds one of the rows that are looked for, or should. */
export interface Place extends Pick<Holder, 'role' | 'path'> {
  /** The row's position among those. */
  row: number;
  /** The paths at which this copy of it differs. */
  stale: string[];
}

/** A field whose value comes from a related row, or is the number of such rows. */
interface Flattened {
  relations: Relation[];
  path: string;
  isStale: boolean;
}

/** An item beside its row, with the flattened fields that it and the items above it hold. */
interface Level extends ItemPair {
  bindings: Bindings;
  path: string;
  flattened: Flattened[];
}

type Values = (Cell | undefined)[];

export const isSameTable = (a: TableInfo, b: TableInfo): boolean => isDeepStrictEqual(a.location, b.location);

/** As a finding names it. */
export const pathOfField = (path: string, bindings: Bindings, binding: Binding, item: Opened | undefined): string =>
  memberPath(path, bindings.isSingleValue ? '' : fieldName(binding, item?.slots.get(binding), bindings));

const primaryKey = ({ columns, uniqueKeys }: TableInfo): ColumnInfo[] =>
  columns.filter(({ name }) => uniqueKeys[0]?.includes(name));

const bindingOf = ({ all, columns }: Bindings, column: ColumnInfo) =>
  all.find(({ source, position }) => !source && columns[position] === column);

const inRow = ({ columns }: Bindings, row: Row | undefined, wanted: ColumnInfo[]): Values =>
  wanted.map((column) => row?.[columns.indexOf(column)]);

const inItem = (bindings: Bindings, item: Opened | undefined, wanted: ColumnInfo[]): Values =>
  wanted.map((column) => {
    const binding = bindingOf(bindings, column);
    return item && binding && cellOf(binding, item);
  });

/** Whether the key is made of other columns than the primary key, so that a row can move from one key to another. */
export const isLookup = ({ table, identity }: Mapping): boolean =>
  primaryKey(table).some((column) => !identity.columns.includes(column));

/** Finds some rows of one table in a mapping's records, by what Redis holds and by what the tables say that it should. */
export class PlaceFinder {
  readonly #mapping: Mapping;
  readonly #table: TableInfo;
  readonly #rows: Cells[];
  readonly #indexes = new Map<string, Map<string | undefined, number[]>>();

  constructor(mapping: Mapping, table: TableInfo, rows: Cells[]) {
    this.#mapping = mapping;
    this.#table = table;
    this.#rows = rows;
  }

  /** Without `row`, it goes by what is cached alone. Throws `DecodeError` if a member holds no rows. */
  placesIn(item: Opened | undefined, row?: Row, id?: Id): Place[] {
    const { bindings, identity, settings, table } = this.#mapping;
    const places: Place[] = [];
    if (!settings.rows && isSameTable(table, this.#table)) {
      const key = primaryKey(table);
      const role = isLookup(this.#mapping) ? 'lookup' : 'record';
      const byKey = id ? this.#having(identity.columns, id) : [];
      const byValue = role === 'lookup' ? this.#having(key, inItem(bindings, item, key)) : [];
      for (const at of new Set([...byKey, ...byValue])) places.push({ row: at, role, path: '', stale: [] });
    }
    this.#walk({ bindings, item, row, path: '', flattened: [] }, places);
    return places;
  }

  /** The rows that have these values. In a join, NULL equals nothing and text follows its collation. */
  #having(columns: ColumnInfo[], values: Values, isJoin = false): number[] {
    const isLoose = isJoin && columns.some(({ type }) => type.ignoresCase);
    const keyOf = (cells: Values) => {
      if (cells.includes(undefined) || (isJoin && cells.includes(null))) return undefined;
      return isLoose ? folded(cells as Id) : JSON.stringify(cells);
    };
    const wanted = keyOf(values);
    if (wanted === undefined) return [];
    const name = JSON.stringify([isJoin, ...columns.map((column) => column.name)]);
    const cellsAt = (at: number) => columns.map((column) => itemAt(this.#rows, at).get(column.name));
    const index = this.#indexes.get(name) ?? groupBy(this.#rows.keys(), (at) => keyOf(cellsAt(at)));
    this.#indexes.set(name, index);
    return index.get(wanted) ?? [];
  }

  /** The rows that an item, or the row beside it, stands for. An item without an id is known by its values. */
  #standingFor(bindings: Bindings, { item, row }: ItemPair): number[] {
    const key = primaryKey(bindings.table);
    const isKeyed = key.length > 0 && key.every((column) => bindings.columns.includes(column));
    const columns = isKeyed ? key : bindings.columns;
    const id = inItem(bindings, item, columns);
    const byRow = this.#having(columns, inRow(bindings, row, columns));
    if (isKeyed && !id.includes(undefined)) return [...new Set([...byRow, ...this.#having(key, id)])];
    if (row || !item) return byRow;
    const held = bindings.columns.filter((column) => inItem(bindings, item, [column])[0] !== undefined);
    return held.length > 0 ? this.#having(held, inItem(bindings, item, held)) : [];
  }

  #differing({ bindings, item, row }: Level): Binding[] {
    return item && row ? this.#mapping.differences(item, row, bindings) : [];
  }

  #walk(level: Level, places: Place[]): void {
    const { bindings, item, path } = level;
    const sourced = item && !item.isPartial ? bindings.all.filter(({ source }) => source) : [];
    const differing = sourced.length > 0 ? this.#differing(level) : [];
    const flattened = sourced.map((binding) => ({
      relations: binding.source?.relations ?? [],
      path: pathOfField(path, bindings, binding, item),
      isStale: differing.includes(binding),
    }));
    for (const relation of bindings.relations) {
      const fields = [...level.flattened, ...flattened].filter(({ relations }) => relations.includes(relation));
      this.#follow(level, relation, fields, places);
    }
  }

  #follow(parent: Level, relation: Relation, flattened: Flattened[], places: Place[]): void {
    const { bindings, join, kind } = relation;
    const value = parent.item?.isPartial ? undefined : parent.item?.related?.get(relation);
    if (value === undefined && flattened.length === 0) return;
    const rows = kind === 'count' ? [] : (parent.row?.related?.[parent.bindings.relations.indexOf(relation)] ?? []);
    const pairs: ItemPair[] =
      value === undefined
        ? rows.map((row) => ({ row }))
        : new RelatedComparison(this.#mapping).pairs(relation, value, rows);

    const member = memberPath(parent.path, relation.name);
    const isListed = this.#mapping.settings.rows && parent.bindings === this.#mapping.bindings;
    const role = kind === 'count' ? 'count' : isListed ? 'list' : 'embedded';
    const staleFields = flattened.flatMap(({ relations, path, isStale }) =>
      isStale && relations.at(-1) === relation ? path : [],
    );
    const note = (found: number[], path: string, stale: string[] = []) => {
      for (const row of found) places.push({ row, role, path, stale: [...stale, ...staleFields] });
    };
    const parents = [inRow(parent.bindings, parent.row, join.own), inItem(parent.bindings, parent.item, join.own)];
    const joined = (columns: ColumnInfo[], more: Values = []) => [
      ...new Set(parents.flatMap((values) => this.#having(columns, [...values, ...more], true))),
    ];

    const link = join.through && isSameTable(join.through.table, this.#table) ? join.through : undefined;
    const isWanted = isSameTable(bindings.table, this.#table);
    const isOneByOne = value !== undefined && join.theirs.every((column) => bindings.columns.includes(column));
    if (link && !isOneByOne) note(joined(link.near), member);
    if (isWanted && value === undefined && !join.through) note(joined(join.theirs), flattened[0]?.path ?? member);

    for (const pair of pairs) {
      const level = { ...pair, bindings, path: itemPath(member, relation, pair), flattened };
      const unpaired = value !== undefined && !(pair.item && pair.row) ? [level.path] : [];
      if (link && isOneByOne) {
        note(joined([...link.near, ...link.far], inRow(bindings, pair.row, join.theirs)), level.path, unpaired);
      }
      const found = isWanted && (value !== undefined || join.through) ? this.#standingFor(bindings, pair) : [];
      const differing = found.length > 0 ? this.#differing(level).filter(({ source }) => !source) : [];
      const paths = differing.map((binding) => pathOfField(level.path, bindings, binding, pair.item));
      note(found, level.path, [...unpaired, ...paths]);
      this.#walk(level, places);
    }
  }
}

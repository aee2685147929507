import { groupBy } from '../../../shared/group-by.ts';
import type { ColumnInfo, ForeignKey, TableInfo } from '../../../shared/tables.ts';
import { findColumn, looseName } from '../../model/mapping/columns.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { stem, TableNames, wordsIn } from './likeness.ts';

/** Columns of one table that may hold a unique key of another. */
export interface Reference {
  child: TableInfo;
  columns: ColumnInfo[];
  parent: TableInfo;
  key: ColumnInfo[];
  /** 2 if it is declared, 1 if the names suggest it, 0 if only the types allow it. */
  support: number;
}

const ID_WORD = /^(?:id|no|num|nr|code|cd|key|fk|ref|by|uuid|guid|seq|sku|isbn|slug|idx|sn|pk)$/;
/** Reading a column that has no index costs the server the whole table. */
const MOST_ROWS_UNINDEXED = 200_000;

/** Whether a column is named as those are that point to another row. */
export const looksLikeReference = ({ name }: ColumnInfo): boolean =>
  ID_WORD.test(wordsIn(name).at(-1) ?? '') || /^(?:id|fk)_|id$/i.test(name);

const canJoin = (a: ColumnInfo, b: ColumnInfo) =>
  kindOf(a) === kindOf(b) && ['integer', 'text', 'binary'].includes(kindOf(a)) && a.type.flag !== 'declared';

/** The tables, and the ways in which they may be joined. Names and declared keys only rank guesses: values decide. */
export class Schema {
  readonly tables: TableNames[];
  readonly #names: Map<TableInfo, TableNames>;
  readonly #declared: Map<string, ForeignKey[]>;
  readonly #indexed: Set<string>;
  readonly #likelyParents = new Map<TableInfo, Reference[]>();

  constructor(tables: TableInfo[], foreignKeys: ForeignKey[], indexed: { table: string; column: string }[]) {
    this.tables = tables.filter(({ isView }) => !isView).map((table) => new TableNames(table));
    this.#names = new Map(this.tables.map((names) => [names.table, names]));
    this.#declared = groupBy(foreignKeys, ({ table }) => table);
    this.#indexed = new Set(indexed.map(({ table, column }) => `${table}\0${column}`));
  }

  /** Tables by how well their names fit some words and fields, the likeliest first. */
  ranked(words: Set<string>, fieldStems: string[], bonus = (_: TableInfo) => 0): TableInfo[] {
    return this.tables
      .map((names) => ({ table: names.table, likeness: names.likeness(words, fieldStems) + bonus(names.table) }))
      .sort((a, b) => b.likeness - a.likeness)
      .map(({ table }) => table);
  }

  isNamed(table: TableInfo, words: Set<string>): boolean {
    return !!this.#names.get(table)?.isNamedBy(words);
  }

  isCheapToSearch(table: TableInfo, [column]: ColumnInfo[]): boolean {
    return !column || table.estimatedRows <= MOST_ROWS_UNINDEXED || this.#isIndexed(table, column);
  }

  /** The columns by which a table's rows might be grouped, the likeliest first. */
  groupingColumns(table: TableInfo, words: Set<string>): ColumnInfo[] {
    const rank = (column: ColumnInfo) =>
      2 * Number(wordsIn(column.name).some((word) => !ID_WORD.test(word) && words.has(stem(word)))) +
      Number(looksLikeReference(column) || this.#isIndexed(table, column));
    return table.columns
      .filter((column) => !table.uniqueKeys.some((key) => String(key) === column.name))
      .sort((a, b) => rank(b) - rank(a));
  }

  /** Every way in which `child` might point to `parent`, the likeliest first. */
  references(child: TableInfo, parent: TableInfo): Reference[] {
    const declared = this.#declared.get(child.name) ?? [];
    const found = declared
      .filter((key) => key.parent === parent.name)
      .map(({ columns, parentColumns }) => ({
        columns: columns.map((name) => findColumn(child, name)),
        key: parentColumns.map((name) => findColumn(parent, name)),
        support: 2,
      }));
    const free = child.columns.filter(({ name }) => !declared.some(({ columns }) => String(columns) === name));
    for (const [place, names] of parent.uniqueKeys.entries()) {
      const key = names.map((name) => findColumn(parent, name));
      const [only] = key;
      if (only && key.length === 1) {
        for (const column of free.filter((each) => each !== only && canJoin(each, only))) {
          const isOwnId = String(child.uniqueKeys[0]) === column.name && !this.#namesTable(column, parent);
          const isNamed = !isOwnId && this.#namesKey(column, parent, only, place === 0);
          const mayBe = looksLikeReference(column) || this.#isIndexed(child, column) || child.columns.length <= 12;
          if (isNamed || (mayBe && !isOwnId)) found.push({ columns: [column], key, support: Number(isNamed) });
        }
      } else if (child !== parent && found.length === 0) {
        const columns = key.flatMap((part) =>
          child.columns.filter(({ name }) => looseName(name) === looseName(part.name)),
        );
        if (columns.length === key.length) found.push({ columns, key, support: 1 });
      }
    }
    const rank = ({ support, columns }: (typeof found)[number]) =>
      2 * support + Number(columns.every(looksLikeReference));
    return found.sort((a, b) => rank(b) - rank(a)).map((reference) => ({ ...reference, child, parent }));
  }

  /** The references from a table that are declared or that names suggest. */
  likelyParents(child: TableInfo): Reference[] {
    const known =
      this.#likelyParents.get(child) ??
      this.tables
        .flatMap(({ table }) => this.references(child, table).filter(({ support }) => support > 0))
        .sort((a, b) => b.support - a.support);
    this.#likelyParents.set(child, known);
    return known;
  }

  #isIndexed(table: TableInfo, column: ColumnInfo): boolean {
    return this.#indexed.has(`${table.name}\0${column.name}`);
  }

  #namesTable(column: ColumnInfo, table: TableInfo): boolean {
    const words = wordsIn(column.name).filter((word) => !ID_WORD.test(word));
    return this.isNamed(table, new Set([words.join(''), ...words].map(stem)));
  }

  /** `customer_id` names the primary key of `customers`, and `to_member_no` a key that is called `member_no`. */
  #namesKey(column: ColumnInfo, table: TableInfo, key: ColumnInfo, isPrimary: boolean): boolean {
    const endsAlike = looseName(column.name).endsWith(looseName(key.name));
    if (endsAlike && isPrimary && !ID_WORD.test(key.name.toLowerCase())) return true;
    return (isPrimary || endsAlike) && this.#namesTable(column, table);
  }
}

import { inBatches, itemAt } from '../../../shared/batches.ts';
import { showBytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import type { Relation } from '../../model/mapping/relations.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { Cell, Database } from './database.ts';
import { assertOneExpression, canHold, holdsOneOf, rangeAround, tableExpression } from './expressions.ts';
import type { Query } from './table.ts';

export const IDS_PER_STATEMENT = 5000;
/** Each is a temporary table on the server. */
const GROUPS_PER_STATEMENT = 250;
/** Rows that are read past a list's limit, to find those that tie with its last. */
const TIES = 20;

export const groupKey = (cells: readonly Cell[]): string =>
  cells.length === 1 ? String(cells[0]) : cells.join('\u0100');

/** At least as coarse as any collation's idea of the same text, and of the same number. */
export const folded = (id: Id): string =>
  id
    .map((cell) =>
      showBytes(cell)
        .normalize('NFKD')
        .toUpperCase()
        .replace(/\p{M}|\s+$|^0+/gu, ''),
    )
    .join();

export const isWhole = (cells: Cell[]): cells is Id => !cells.includes(null);

const aliased = (prefix: string) => (column: ColumnInfo, at: number) => ({ ...column, name: `keyrow_${prefix}${at}` });

/** Reads one relation's rows for many parents at once. The server decides which rows belong, and in what order. */
export class RelatedRows {
  readonly #sql: Database;
  readonly #relation: Relation;
  /** The columns that hold a parent's values. */
  readonly #group: ColumnInfo[];
  /** Those of them that are not among the relation's own cells. */
  readonly #unread: ColumnInfo[];
  readonly #from: string;
  readonly #filter: string;
  readonly #cells: string[];
  readonly #order: string;
  /** A row's rank is then its place. Servers sort by an index several times faster than they rank. */
  readonly #hasNoTies: boolean;

  constructor(sql: Database, relation: Relation) {
    const { dialect } = sql;
    const { theirs, through, where, order } = relation.join;
    for (const expression of [where, through?.where])
      if (expression !== undefined) assertOneExpression(dialect, expression);
    this.#sql = sql;
    this.#relation = relation;
    this.#filter = where === undefined ? 'TRUE' : `(${where})`;
    this.#cells = relation.kind === 'count' ? ['COUNT(*)'] : relation.bindings.columns.map(dialect.cell);
    this.#group = through ? through.near.map(aliased('near')) : theirs;
    this.#unread = this.#group.filter(
      (column) => relation.kind === 'count' || !relation.bindings.columns.includes(column),
    );
    this.#from = tableExpression(dialect, relation.bindings.table);
    const sorted = order.map(({ column, inLink }, at) => (inLink ? aliased('order')(column, at) : column));
    this.#order = sorted
      .map(({ name }, at) => `${dialect.name(name)}${order[at]?.descending ? ' DESC' : ''}`)
      .join(', ');
    const telling = [...theirs, ...sorted].filter(({ nullable }) => !nullable).map(({ name }) => name);
    this.#hasNoTies =
      !through && relation.bindings.table.uniqueKeys.some((key) => key.every((name) => telling.includes(name)));
    if (!through) return;

    // The link's columns get names of their own, so that `where` can only mean the related table's.
    const far = through.far.map(aliased('far'));
    const rename = (columns: ColumnInfo[], aliases: ColumnInfo[]) =>
      columns.map(({ name }, at) => `${dialect.name(name)} AS ${itemAt(aliases, at).name}`);
    const linkCells = [
      ...rename(through.near, this.#group),
      ...rename(through.far, far),
      ...order.flatMap(({ column, inLink }, at) => (inLink ? rename([column], [itemAt(sorted, at)]) : [])),
    ];
    const on = theirs.map(({ name }, at) => `${dialect.name(name)} = ${itemAt(far, at).name}`).join(' AND ');
    const link = `SELECT ${linkCells} FROM ${tableExpression(dialect, through.table)} WHERE (${through.where ?? 'TRUE'})`;
    this.#from += ` JOIN (${link}) AS keyrow_link ON ${on}`;
  }

  /** Fails, with the server's reason, if a table cannot be read or a filter is wrong. */
  async assertReadable(): Promise<void> {
    await this.#sql.rows(`SELECT ${[...this.#cells, 1]} FROM ${this.#from} WHERE ${this.#filter} LIMIT 0`);
  }

  /** The rows of each of these distinct ids, or for a count one row with it. Undefined if there are more than `most`. */
  async read(ids: Id[], query: Query, most: number, mayRange = true): Promise<Map<string, Row[]> | undefined> {
    const group = this.#group;
    const possible = ids.filter((id) => canHold(this.#sql.dialect, group, id));
    const groups = new Map(possible.map((id) => [groupKey(id), [] as Row[]]));
    if (possible.length === 0) return groups;
    const { limit } = this.#relation.join;
    const isExact = group.every((column) => kindOf(column) === 'integer');
    if (limit === undefined && (isExact || new Set(possible.map(folded)).size === possible.length)) {
      const range = mayRange ? rangeAround(this.#sql.dialect, group, possible, false) : undefined;
      const condition = range ?? holdsOneOf(this.#sql.dialect, group, possible);
      const rows = await query(`${this.#together(condition)} LIMIT ${most + 1}`);
      // The rows that are too many may be those of an id in between.
      if (rows.length > most) return range ? this.read(ids, query, most, false) : undefined;
      if (this.#distribute(rows, groups, range !== undefined)) return groups;
    }
    return this.#readEach(possible, query, most, limit === undefined ? most + 1 : limit + TIES);
  }

  /** Each row is its cells, its group's values and, where rows may tie, its rank. */
  #together(condition: string): string {
    const { dialect } = this.#sql;
    const names = this.#group.map(({ name }) => dialect.name(name)).join();
    const mayTie = this.#order && !this.#hasNoTies;
    const rank = mayTie ? [`RANK() OVER (${names && `PARTITION BY ${names}`} ORDER BY ${this.#order})`] : [];
    const sorting = this.#order && !mayTie ? `ORDER BY ${names && `${names},`} ${this.#order}` : '';
    const cells = [...this.#cells, ...this.#unread.map(dialect.cell), ...rank];
    const grouping = this.#relation.kind === 'count' && names ? `GROUP BY ${names}` : '';
    return `SELECT ${cells.join() || 1} FROM ${this.#from} WHERE (${condition}) AND ${this.#filter} ${grouping || sorting}`;
  }

  /** False if the server took some other spelling for an id, and so did not say whose the row is. */
  #distribute(rows: Row[], groups: Map<string, Row[]>, hasOthers: boolean): boolean {
    const width = this.#cells.length;
    const places = this.#group.map((column) =>
      this.#unread.includes(column)
        ? width + this.#unread.indexOf(column)
        : this.#relation.bindings.columns.indexOf(column),
    );
    const isRanked = this.#order && !this.#hasNoTies;
    let [lastKey, group]: [string?, Row[]?] = [];
    for (const row of rows) {
      const key =
        places.length === 1 ? String(row[places[0] as number]) : groupKey(places.map((at) => row[at] ?? null));
      if (key !== lastKey) [lastKey, group] = [key, groups.get(key)];
      if (!group && hasOthers) continue;
      if (!group) return false;
      if (isRanked) row.rank = Number(row.pop());
      if (row.length > width) row.length = width;
      group.push(row);
    }
    if (isRanked) for (const group of groups.values()) group.sort(byRank);
    return true;
  }

  /** A subquery for each id, which lets an index find the first rows of a long list. */
  async #readEach(ids: Id[], query: Query, most: number, rowsEach: number): Promise<Map<string, Row[]> | undefined> {
    const { dialect } = this.#sql;
    const { join, bindings } = this.#relation;
    const { limit = Infinity } = join;
    const select = (id: Id, at: number) => {
      const rows = `FROM ${this.#from} WHERE ${holdsOneOf(dialect, this.#group, [id])} AND ${this.#filter}`;
      if (!this.#order) return `(SELECT ${[...this.#cells, at]} ${rows} LIMIT ${rowsEach})`;
      const sorted = join.order.map(({ column, inLink }, place) => (inLink ? aliased('order')(column, place) : column));
      const needed = new Set([...bindings.columns, ...sorted].map(({ name }) => dialect.name(name)));
      const first = `SELECT ${[...needed]} ${rows} ORDER BY ${this.#order} LIMIT ${rowsEach}`;
      return `(SELECT ${[...this.#cells, `RANK() OVER (ORDER BY ${this.#order})`, at]} FROM (${first}) AS keyrow_first)`;
    };

    const groups = new Map<string, Row[]>();
    let left = most;
    for (const batch of inBatches(ids, GROUPS_PER_STATEMENT)) {
      const room = left + TIES * batch.length;
      const rows = await query(
        `${batch.map(select).join(' UNION ALL ')}${batch.length > 1 ? ` LIMIT ${room + 1}` : ''}`,
      );
      if (rows.length > room) return undefined;
      const lists = batch.map((): Row[] => []);
      for (const row of rows) {
        itemAt(lists, Number(row.pop())).push(row);
        if (this.#order) row.rank = Number(row.pop());
      }
      for (const [at, list] of lists.entries()) {
        const id = itemAt(batch, at);
        const kept = list.sort(byRank).filter(({ rank = 0 }) => rank <= limit);
        // Every row that was read is within the limit or ties at it, so more may.
        const mayGoOn = kept.length === rowsEach && rowsEach <= most;
        const whole = mayGoOn ? (await this.#readEach([id], query, left, left + 1))?.get(groupKey(id)) : kept;
        left -= whole?.length ?? Infinity;
        if (!whole || left < 0) return undefined;
        groups.set(groupKey(id), whole);
      }
    }
    return groups;
  }
}

const byRank = (a: Row, b: Row): number => (a.rank ?? 0) - (b.rank ?? 0);

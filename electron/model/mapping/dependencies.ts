import { itemAt } from '../../../shared/batches.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Bindings } from './bindings.ts';
import type { Mapping } from './mapping.ts';
import type { Relation } from './relations.ts';
import { kindOf } from './types/kinds.ts';

/** Finds the rows of `table` that hold some values in `by`, and gives their cells in `gives`. */
export interface LookupStep {
  table: TableInfo;
  by: ColumnInfo[];
  gives: ColumnInfo[];
}

/** The way from a row to the records that may hold it. Without steps, the cells in `start` are a record's id. */
export interface Route {
  start: ColumnInfo[];
  steps: LookupStep[];
}

/** One place where a mapping's records take rows from a table. A table may have several. */
export interface Dependency {
  table: TableInfo;
  /** A change to any other column leaves every record as it was. */
  columns: ColumnInfo[];
  /** Absent with `rows: any`, where no column says which records hold a row. */
  route?: Route;
  /** The join to the row above it. Absent for a record's own row, and for the items of a list. */
  parent?: { table: TableInfo; own: ColumnInfo[]; theirs: ColumnInfo[] };
  /** Whether these are the records' own rows. */
  isOwn: boolean;
  /** The records hold only the number of these rows. */
  isCounted?: boolean;
  /** Columns that decide which rows of some tables a record holds, or in what order. */
  selectors: { columns: ColumnInfo[]; tables: string[] }[];
}

/** Errs towards too many, which only costs a comparison. */
const namedIn = (where: string | undefined, { columns }: TableInfo): ColumnInfo[] =>
  columns.filter(({ name }) => where?.toLowerCase().includes(name.toLowerCase().replaceAll('`', '``')));

/** Equal text may differ in case or accents, so only the parent itself can say how its key is spelled. */
const spellAlike = (a: ColumnInfo, b: ColumnInfo) => kindOf(a) === kindOf(b) && /integer|binary/.test(kindOf(a));

function routeVia(above: Route | undefined, { table, own, theirs }: NonNullable<Dependency['parent']>) {
  if (!above) return undefined;
  const start = above.start.flatMap((column) => {
    const same = theirs[own.indexOf(column)];
    return same && spellAlike(column, same) ? same : [];
  });
  if (start.length === above.start.length) return { start, steps: above.steps };
  return { start: theirs, steps: [{ table, by: own, gives: above.start }, ...above.steps] };
}

const tablesOf = ({ bindings }: Relation): string[] => [bindings.table.name, ...bindings.relations.flatMap(tablesOf)];

function dependency(place: Omit<Dependency, 'columns'>, read: ColumnInfo[]): Dependency {
  const { table, selectors } = place;
  const used = new Set([...read, ...selectors.flatMap(({ columns }) => columns)]);
  // A log may leave out a generated column, which can follow from any other.
  const isDerived = [...used].some(({ generated }) => generated);
  return { ...place, columns: table.columns.filter((column) => isDerived || used.has(column)) };
}

const selectorsIn = ({ relations }: Bindings) =>
  relations.map((relation) => ({ columns: relation.join.own, tables: tablesOf(relation) }));

const below = ({ table, relations }: Bindings, route: Route | undefined): Dependency[] =>
  relations.flatMap((relation) => {
    const { own, theirs, through, order } = relation.join;
    const parent = { table, own, theirs: through?.near ?? theirs };
    const near = routeVia(route, parent);
    if (!through) return ofRelation(relation, near, parent);
    const sorting = order.flatMap(({ column, inLink }) => (inLink ? column : []));
    const columns = [...through.near, ...through.far, ...sorting, ...namedIn(through.where, through.table)];
    const selectors = [{ columns, tables: tablesOf(relation) }];
    const link = { table: through.table, own: through.far, theirs };
    return [
      dependency(
        { table: through.table, route: near, parent, isOwn: false, isCounted: relation.kind === 'count', selectors },
        [],
      ),
      ...ofRelation(relation, routeVia(near, link), link),
    ];
  });

function ofRelation(relation: Relation, route: Route | undefined, parent?: Dependency['parent']): Dependency[] {
  const { bindings, join } = relation;
  const { table } = bindings;
  const sorting = join.order.flatMap(({ column, inLink }) => (inLink ? [] : column));
  const columns = [...join.theirs, ...sorting, ...namedIn(join.where, table)];
  const selectors = [{ columns, tables: tablesOf(relation) }, ...selectorsIn(bindings)];
  const place = { table, route, parent, isOwn: false, isCounted: relation.kind === 'count', selectors };
  return [dependency(place, bindings.columns), ...below(bindings, route)];
}

/** Every place where a mapping's records take rows from a table, parents before their children. */
export function dependenciesOf({ table, identity, bindings, settings }: Mapping): Dependency[] {
  const route = { start: identity.columns, steps: [] };
  if (settings.rows) return ofRelation(itemAt(bindings.relations, 0), settings.rows === 'any' ? undefined : route);
  const read = [...bindings.columns, ...namedIn(settings.where, table)];
  return [dependency({ table, route, isOwn: true, selectors: selectorsIn(bindings) }, read), ...below(bindings, route)];
}

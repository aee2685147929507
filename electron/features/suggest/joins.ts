import type { RelationSettings } from '../../../shared/settings/related.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Id } from '../../model/mapping/template.ts';
import { type Condition, whereText } from '../../stores/sql/conditions.ts';
import type { Membership } from './membership.ts';
import { type Cells, type Context, idIn, joinSettings, rowsWith } from './row-sample.ts';
import type { Reference } from './schema.ts';

/** A guess at which rows of a table each sampled list or count stands for. */
export interface JoinGuess {
  table: TableInfo;
  /** The parent's columns. Absent where the key itself gives `ids`. */
  own?: ColumnInfo[];
  /** The columns, of the link table if there is one, that hold `ids`. */
  columns: ColumnInfo[];
  /** From the link table to `table`. */
  link?: Reference;
  ids: (Id | undefined)[];
  /** Where the key gives the ids: its template. */
  key?: string;
}

const REFERENCES_TRIED = 4;
const LINKS_TRIED = 6;

/** For each id, its rows; with a link table, each holds the link's cells too. */
export async function rowsOfJoin(context: Context, { table, columns, link, ids }: JoinGuess) {
  const near = await rowsWith(context, link?.child ?? table, columns, ids);
  if (!link) return near;
  const links = near.groups.flat();
  const far = await rowsWith(
    context,
    table,
    link.key,
    links.map((row) => idIn(row, link.columns)),
  );
  const joined = new Map(
    links.map((row, at) => [row, (far.groups[at] ?? []).map((cells): Cells => new Map([...row, ...cells]))]),
  );
  return {
    groups: near.groups.map((rows) => rows.flatMap((row) => joined.get(row) ?? [])),
    whole: near.whole && far.whole,
  };
}

/** The columns by which a join's rows may be filtered or ordered. */
export const freeColumns = ({ table, columns, link }: JoinGuess): ColumnInfo[] =>
  [...table.columns, ...(link?.child.columns ?? [])].filter(
    (column) => ![...columns, ...(link?.columns ?? [])].includes(column),
  );

/** The ways in which rows of the likeliest tables may belong to the rows of `parent`: directly, then through a link table. */
export function* joinsTo(
  { schema, breadth }: Context,
  parent: TableInfo,
  rows: Cells[],
  { words, fieldStems }: { words: Set<string>; fieldStems: string[] },
): Generator<JoinGuess> {
  const children = schema.tables.flatMap(({ table }) =>
    schema.likelyParents(table).filter((each) => each.parent === parent),
  );
  const isChild = (table: TableInfo) => children.some(({ child }) => child === table);
  const isLinked = (table: TableInfo) =>
    children.some(({ child }) => schema.likelyParents(child).some((each) => each.parent === table && table !== parent));
  const tables = schema
    .ranked(words, fieldStems, (table) => (isChild(table) ? 1.5 : Number(isLinked(table))))
    .slice(0, breadth);
  const from = ({ key, columns }: Reference) => ({ own: key, columns, ids: rows.map((row) => idIn(row, key)) });
  const toParent = (child: TableInfo) =>
    schema
      .references(child, parent)
      .filter(({ columns }) => !child.uniqueKeys.some((key) => String(key) === String(columns.map(({ name }) => name))))
      .slice(0, REFERENCES_TRIED);

  for (const table of tables) for (const reference of toParent(table)) yield { table, ...from(reference) };
  const narrow = schema.tables.map(({ table }) => table).filter(({ columns }) => columns.length <= 6);
  const links = new Set([...children.map(({ child }) => child), ...(narrow.length <= 2 * breadth ? narrow : [])]);
  for (const table of tables.slice(0, Math.ceil(breadth / 2))) {
    const ways = [...links]
      .filter((link) => link !== table && link !== parent)
      .flatMap((child) =>
        toParent(child).flatMap((near) => schema.references(child, table).map((link) => ({ near, link }))),
      )
      .filter(({ near, link }) => near.columns[0] !== link.columns[0])
      .sort((a, b) => b.near.support + b.link.support - a.near.support - a.link.support);
    for (const { near, link } of ways.slice(0, LINKS_TRIED)) yield { table, link, ...from(near) };
  }
}

export function selectionSettings(
  { sql }: Context,
  { table, link }: JoinGuess,
  { conditions, order, limit }: Partial<Membership>,
) {
  const isOwn = (column: ColumnInfo) => table.columns.includes(column);
  const textOf = (keep: (condition: Condition) => boolean) => whereText(sql, conditions?.filter(keep) ?? []);
  const name = order && `${isOwn(order.column) ? '' : `${link?.child.name}.`}${order.column.name}`;
  return {
    where: textOf(({ column }) => isOwn(column)),
    linkWhere: textOf(({ column }) => !isOwn(column)),
    orderBy: name && `${/[\s(),]/.test(name) ? `"${name}"` : name}${order.descending ? ' DESC' : ''}`,
    limit,
  };
}

export function relationSettings(
  context: Context,
  guess: JoinGuess,
  membership: Partial<Membership>,
): RelationSettings {
  const { table, own = [], columns, link } = guess;
  const { linkWhere, ...selection } = selectionSettings(context, guess, membership);
  return {
    table: table.name,
    through: link && { table: link.child.name, join: joinSettings(own, columns), where: linkWhere },
    join: link ? joinSettings(link.columns, link.key) : joinSettings(own, columns),
    ...selection,
  };
}

import { itemAt } from '../../../shared/batches.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { findColumn, looseName } from '../../model/mapping/columns.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { aligner, type Clue, cellFor, cluesOf } from './alignment.ts';
import { type Fields, WHOLE } from './contents.ts';
import { freeColumns, type JoinGuess, rowsOfJoin } from './joins.ts';
import { wordsIn } from './likeness.ts';
import { findMembership, type Membership } from './membership.ts';
import { isConvincing, type Joined, pairUp } from './pairing.ts';
import { type Cells, type Context, idIn, rowsWith } from './row-sample.ts';
import { MOSTLY } from './tally.ts';

export interface ListFound {
  guess: JoinGuess;
  membership: Membership;
  /** The items that have a row, beside it. */
  items: Joined[];
  /** For a list of plain values, their column. */
  value?: ColumnInfo;
}

export interface Lists {
  lists: Fields[][];
  words: Set<string>;
  isOrdered: boolean;
}

const LEAST_VALUES = 5;
const LINK_PENALTY = 2;

export const primaryKey = (table: TableInfo): ColumnInfo[] =>
  (table.uniqueKeys[0] ?? []).map((name) => findColumn(table, name));

/** The rows whose primary key the items hold, in a field that is named like one. */
export async function rowsOfItems(context: Context, table: TableInfo, items: Fields[]): Promise<(Cells | undefined)[]> {
  const key = primaryKey(table);
  const names = [...new Set(items.flatMap((fields) => [...fields.keys()]))];
  const fields = key.map(
    (column) =>
      names.find((name) => name === WHOLE || looseName(name) === looseName(column.name)) ??
      names.find((name) => /^(?:id|pk)$/i.test(name)) ??
      names.find((name) => !name.includes('.') && wordsIn(name).at(-1) === 'id'),
  );
  const ids = items.map((item) => {
    const cells = key.map(
      (column, at) => [column, cellFor(column, context.zone, item.get(fields[at] ?? '\0')) ?? null] as const,
    );
    return key.length > 0 ? idIn(new Map(cells), key) : undefined;
  });
  return (await rowsWith(context, table, key, ids)).groups.map(([row]) => row);
}

/** Where groups are too large to read whole, their items' own rows must not be among those left out. */
async function withItemRows(
  context: Context,
  { table, columns, ids }: JoinGuess,
  lists: Fields[][],
  groups: Cells[][],
) {
  const key = primaryKey(table);
  const found = await rowsOfItems(context, table, lists.flat());
  return groups.map((rows, at) => {
    const own = found.splice(0, itemAt(lists, at).length).filter((row) => row !== undefined);
    const belonging = own.filter((row) => String(idIn(row, columns)) === String(ids[at]));
    return [...new Map([...rows, ...belonging].map((row) => [String(idIn(row, key)), row])).values()];
  });
}

async function tryJoin(context: Context, guess: JoinGuess, { lists, words, isOrdered }: Lists) {
  const { zone, schema } = context;
  const { table, columns, link, ids } = guess;
  const read = await rowsOfJoin(context, guess);
  const groups = read.whole || link ? read.groups : await withItemRows(context, guess, lists, read.groups);
  const clues = cluesOf(
    lists,
    groups,
    table.columns.filter((column) => link || !columns.includes(column)),
    zone,
  );
  const [first] = clues;
  if (!first) return undefined;

  const align = aligner(clues, primaryKey(table), zone);
  const aligned = lists.map((list, at) => align(list, itemAt(groups, at)));
  const items = aligned.flatMap((rows, at) =>
    rows.flatMap((cells, place) =>
      cells ? { cells, fields: itemAt(itemAt(lists, at), place), id: ids[at] ?? [] } : [],
    ),
  );
  if (items.length < MOSTLY * lists.flat().length) return undefined;
  const isNamed = schema.isNamed(table, words);
  const isValues = first.field === WHOLE;
  const isTelling = ({ share, byChance }: Clue) => share - byChance >= 0.3;
  // Every table has small ids, and every group the usual values of a flag.
  const isUnique = table.uniqueKeys.some((key) => String(key) === first.column.name);
  const isBeyondChance =
    lists.length > 2
      ? items.length >= LEAST_VALUES && clues.some(isTelling)
      : isValues && isNamed && (isUnique || kindOf(first.column) === 'text');
  if (!isBeyondChance && (isValues || !isConvincing(pairUp(items, table.columns, zone), isNamed))) return undefined;

  const membership = findMembership(
    aligned.map((rows, at) => ({
      rows: itemAt(groups, at),
      members: rows.filter((row) => row !== undefined),
      size: rows.length,
    })),
    {
      columns: freeColumns(guess),
      settled: [...primaryKey(table), ...(link ? primaryKey(link.child) : []), ...clues.map(({ column }) => column)],
      words,
      isOrdered,
    },
  );
  // The first rows by id are what any list of small numbers looks like.
  if (!membership || (isValues && lists.length <= 2 && items.length < 3)) return undefined;
  const score = 3 * clues.length - membership.cost - (link ? LINK_PENALTY : 0);
  return { guess, membership, items, value: isValues ? first.column : undefined, clues, score };
}

/** The join, filter, order and limit that best explain some cached lists; if any explain nearly all of them. */
export async function findList(
  context: Context,
  guesses: Iterable<JoinGuess>,
  sample: Lists,
): Promise<ListFound | undefined> {
  const width = new Set(sample.lists.flat().flatMap((fields) => [...fields.keys()])).size;
  let best: Awaited<ReturnType<typeof tryJoin>>;
  for (const guess of width > 0 ? guesses : []) {
    const found = await tryJoin(context, guess, sample);
    if (found && (!best || found.score > best.score)) best = found;
    if (best && best.clues.length >= 0.75 * width && (best.membership.errors === 0 || !best.value)) break;
  }
  return best;
}

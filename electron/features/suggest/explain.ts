import type { RelationSettings } from '../../../shared/settings/related.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { Value } from '../../model/codecs/codec.ts';
import { looseName } from '../../model/mapping/columns.ts';
import { isLazy } from '../../model/mapping/wrappers/index.ts';
import { isScalar } from './alignment.ts';
import { findCodes } from './codes.ts';
import { type Fields, fieldsIn, itemsIn, structureIn, WHOLE } from './contents.ts';
import { pairInBestZone } from './conventions.ts';
import { COUNT_WORDS, countIn, findCount } from './counts.ts';
import { joinsTo, relationSettings } from './joins.ts';
import { stemsIn, stemsOf, wordsIn } from './likeness.ts';
import { findList, type ListFound, primaryKey } from './lists.ts';
import { agrees, holdsUp, type Joined, lastName, type Pair, pairUp } from './pairing.ts';
import { type Flattened, findFlattened, findParent, parentFilter, stepSettings } from './parents.ts';
import type { Context } from './row-sample.ts';
import { countOf, inTurns, mostly } from './tally.ts';

export type RowSettings = Pick<RelationSettings, 'value' | 'fields' | 'ignore' | 'values' | 'related'>;

export interface Explained {
  settings: RowSettings;
  pairs: Pair[];
  /** The table's columns that the records do not hold. */
  uncached: ColumnInfo[];
  /** The fields that nothing explains. They are left to be named as not compared. */
  leftover: string[];
}

type Related = Record<string, RelationSettings>;

const MAX_DEPTH = 4;
const MOST_LISTS = 60;
const MOST_ITEMS = 400;

const isInside = (field: string, member: string) => field.startsWith(`${member}.`);
const namesIn = (joined: Joined[]) => [...new Set(joined.flatMap(({ fields }) => [...fields.keys()]))];

const keeping = (joined: Joined[], keep: (field: string) => boolean): Joined[] =>
  joined.map((record) => ({ ...record, fields: new Map([...record.fields].filter(([field]) => keep(field))) }));

/** The words of a member's name and of its objects' class. */
function wordsFor(field: string, values: (Value | undefined)[]): Set<string> {
  const [first] = values.flat();
  const type = first instanceof Map ? (first.get('@class') ?? first.get('@type')) : undefined;
  return stemsIn(`${lastName(field)} ${typeof type === 'string' ? type.replace(/.*[.$\\]/, '') : ''}`);
}

/** What a list's items hold. Where they hold a link table's own columns too, that table's rows are the items. */
export async function explainItems(
  context: Context,
  found: ListFound,
  depth: number,
): Promise<ListFound & { settings: RowSettings }> {
  const { guess, value, membership } = found;
  if (value) return { ...found, settings: { value: value.name } };
  const items = inTurns([found.items], MOST_ITEMS);
  const { table, link, columns } = guess;
  const own = await explainRows(context, table, items, [...primaryKey(table), ...(link ? [] : columns)], depth);
  const attributes = link?.child.columns.filter((column) => ![...columns, ...link.columns].includes(column)) ?? [];
  const rest = keeping(items, (field) => own.leftover.includes(field));
  const selectsByTarget = [...membership.conditions, ...(membership.order ? [membership.order] : [])].some(
    ({ column }) => table.columns.includes(column),
  );
  if (link && !selectsByTarget && pairUp(rest, attributes, context.zone).some(agrees)) {
    const ofLink = await explainRows(context, link.child, items, [...primaryKey(link.child), ...columns], depth);
    if (ofLink.leftover.length < own.leftover.length) {
      return { ...found, guess: { ...guess, table: link.child, link: undefined }, settings: ofLink.settings };
    }
  }
  return { ...found, settings: own.settings };
}

/** The relation that a list in each of these records stands for. */
export async function explainList(
  context: Context,
  table: TableInfo,
  records: { cells: Joined['cells']; items: Fields[] }[],
  { words, isOrdered, depth }: { words: Set<string>; isOrdered: boolean; depth: number },
): Promise<RelationSettings | undefined> {
  const some = records.slice(0, MOST_LISTS);
  const lists = some.map(({ items }) => items);
  const fieldStems = stemsOf(lists.flat().flatMap((fields) => [...fields.keys()].filter((name) => name !== WHOLE)));
  const guesses = joinsTo(
    context,
    table,
    some.map(({ cells }) => cells),
    { words, fieldStems },
  );
  const found = await findList(context, guesses, { lists, words, isOrdered });
  if (!found) return undefined;
  const { guess, membership, settings } = await explainItems(context, found, depth + 1);
  const { where, orderBy, limit, ...join } = relationSettings(context, guess, membership);
  return { ...join, many: true, where, orderBy, limit, ...settings };
}

async function explainMember(context: Context, table: TableInfo, joined: Joined[], field: string, depth: number) {
  const present = joined.flatMap(({ fields, cells }) => {
    const held = fields.get(field);
    return held ? { cells, value: structureIn(held.value) } : [];
  });
  const filled = present.filter(({ value }) => value !== null);
  const words = wordsFor(
    field,
    filled.map(({ value }) => value),
  );
  if (mostly(filled, ({ value }) => itemsIn(value))) {
    // A list that many records share, as their parent's, is one list.
    const byRow = new Map(present.map(({ cells, value }) => [cells, { cells, items: itemsIn(value) ?? [] }]));
    return explainList(context, table, [...byRow.values()], { words, isOrdered: true, depth });
  }
  const objects = filled.flatMap(({ cells, value }) =>
    value instanceof Map && !isLazy(value) ? { cells, fields: fieldsIn(value) } : [],
  );
  const found = objects.length > 0 ? await findParent(context, table, { words, objects }) : undefined;
  if (!found) return undefined;
  const { step } = found;
  const { settings } = await explainRows(
    context,
    step.table,
    found.joined,
    [...primaryKey(step.table), ...step.to],
    depth + 1,
  );
  const lacking = present.flatMap(({ cells, value }) => (value === null ? [cells] : []));
  return { ...stepSettings(step), where: await parentFilter(context, step, found.joined, lacking), ...settings };
}

export async function explainCount(
  context: Context,
  table: TableInfo,
  joined: Joined[],
  field: string,
  words: Set<string>,
) {
  const byRow = new Map(joined.map(({ cells, fields }) => [cells, countIn(fields.get(field)?.value)]));
  const counted = [...byRow]
    .flatMap(([cells, count]) => (count === undefined ? [] : { cells, count }))
    .slice(0, MOST_LISTS);
  if (counted.length < Math.min(MOST_LISTS, 0.8 * byRow.size)) return undefined;
  const guesses = joinsTo(
    context,
    table,
    counted.map(({ cells }) => cells),
    { words, fieldStems: [] },
  );
  const found = await findCount(
    context,
    guesses,
    counted.map(({ count }) => count),
    words,
  );
  const isBelieved = found && (!found.isUntested || COUNT_WORDS.some((word) => words.has(word)));
  return isBelieved ? { ...relationSettings(context, found.guess, found), count: true } : undefined;
}

/** Adds the relations that a flattened field is reached by, unless they are there, and gives its path. */
function pathThrough(related: Related, { steps, pair }: Flattened, taken: string[]): string {
  let within = related;
  const names = steps.map((step, at) => {
    const settings = stepSettings(step);
    const isSame = ({ table, join, many, count }: RelationSettings) =>
      table === settings.table && JSON.stringify(join) === JSON.stringify(settings.join) && !many && !count;
    let name = Object.keys(within).find((known) => isSame(within[known] as RelationSettings));
    const member = name === undefined ? undefined : within[name];
    // A member that names no columns would be taken for a mere source of fields.
    if (member && taken.includes(name ?? '') && !member.fields) member.ignore ??= [];
    const base =
      (step.support === 0.5 ? [] : wordsIn(step.from[0]?.name ?? '').slice(0, -1)).join('_') || step.table.name;
    for (let number = 1; name === undefined; number++) {
      const free = number === 1 ? base : `${base}_${number}`;
      if (!(free in within)) name = free;
    }
    const relation = within[name] ?? settings;
    within[name] = relation;
    if (at < steps.length - 1) relation.related ??= {};
    within = relation.related ?? {};
    return name;
  });
  return [...names, pair.column.name].join('.');
}

/**
 * The settings under which records agree with their rows: relations, columns, flattened fields, counts and codes. Only
 * what explains nearly all the records is kept, since a wrong guess is a false alarm on every key. `implied` columns are
 * compared only where a record holds them.
 */
export async function explainRows(
  context: Context,
  table: TableInfo,
  all: Joined[],
  implied: ColumnInfo[],
  depth = 0,
): Promise<Explained> {
  const related: Related = {};
  const names = namesIn(all);
  const isStructure = (field: string) =>
    all.some(({ fields }) => {
      const value = structureIn(fields.get(field)?.value ?? null);
      return value instanceof Map || Array.isArray(value);
    });
  const structures = names.filter(isStructure);
  const documents = pairUp(
    keeping(all, (field) => structures.includes(field)),
    table.columns,
    context.zone,
  ).filter(agrees);
  const members = () => Object.keys(related);
  for (const field of depth < MAX_DEPTH ? structures : []) {
    const isTaken = [...members(), ...documents.map((pair) => pair.field)].some(
      (other) => field === other || isInside(field, other),
    );
    const relation = isTaken ? undefined : await explainMember(context, table, all, field, depth);
    if (relation) related[field] = relation;
  }

  const memberNames = members();
  const joined = keeping(all, (field) => !memberNames.some((member) => field === member || isInside(field, member)));
  const paired = pairInBestZone(joined, table.columns, context.zone);
  if (context.zone === context.serverZone) context.zone = paired.zone;
  const pairs = pairUp(joined, table.columns, context.zone).filter((pair) => holdsUp(pair, joined));
  const fields: Record<string, string> = Object.fromEntries(pairs.map(({ field, column }) => [field, column.name]));
  const leftover = () =>
    namesIn(joined).filter(
      (field) =>
        !(field in fields || field in related) &&
        !Object.keys(fields).some((other) => isInside(field, other)) &&
        !names.some((other) => isInside(other, field)),
    );
  const scalars = () =>
    leftover().filter((field) =>
      joined.some(
        (record) => record.fields.has(field) && isScalar(record.fields.get(field) ?? { value: null, bare: false }),
      ),
    );

  for (const flattened of scalars().length > 0 ? await findFlattened(context, table, joined, scalars()) : []) {
    fields[flattened.field] = pathThrough(related, flattened, memberNames);
  }
  const values: NonNullable<RowSettings['values']> = {};
  for (const field of scalars()) {
    const coded = findCodes(
      joined,
      field,
      table.columns.filter(({ name }) => !(name in values)),
    );
    const count = coded ? undefined : await explainCount(context, table, joined, field, stemsIn(lastName(field)));
    if (coded) [fields[field], values[coded.column.name]] = [coded.column.name, coded.codes];
    if (count) related[field] = count;
  }

  const held = Object.values(fields);
  const uncached = table.columns.filter(({ name }) => !held.includes(name));
  const joinColumns = Object.values(related).flatMap(({ join, through }) => Object.keys(through?.join ?? join));
  const absent = uncached.filter((column) => !implied.includes(column) && !joinColumns.includes(column.name));
  const hasValues = (column: ColumnInfo) => joined.some(({ cells }) => cells.get(column) !== null);
  // A column that is NULL throughout is cached, for all one can tell, where NULLs are left out and nothing else is.
  const keepsNulls = countOf(joined, (record) => [...record.fields.values()].some(({ value }) => value === null)) > 0;
  const omitsNulls = pairs.some(({ field }) => joined.some((record) => !record.fields.has(field)));
  const ignored = absent.filter((column) => hasValues(column) || keepsNulls || (!omitsNulls && absent.some(hasValues)));

  const own = Object.entries(fields).filter(([, path]) => table.columns.some(({ name }) => name === path));
  const isNamedAlike = (field: string, name: string) => looseName(field) === looseName(name);
  // By name, a field that was found not to hold the column of its name would be compared with it, or ignored unsaid.
  const isByName =
    own.length > 0 &&
    own.every(([field, name]) => isNamedAlike(field, name)) &&
    !leftover().some((field) => table.columns.some(({ name }) => isNamedAlike(field, name)));
  const listed = Object.entries(fields).filter((entry) => !isByName || !own.some(([field]) => field === entry[0]));
  // Fields that are all flattened leave the table's own columns to be matched by name.
  const ignore = isByName ? ignored : own.length === 0 && listed.length > 0 ? absent : [];
  const settings = {
    fields: listed.length > 0 || !isByName ? Object.fromEntries(listed) : undefined,
    ignore: ignore.length > 0 ? ignore.map(({ name }) => name) : undefined,
    values: Object.keys(values).length > 0 ? values : undefined,
    related: members().length > 0 ? related : undefined,
  };
  return { settings, pairs, uncached, leftover: leftover() };
}

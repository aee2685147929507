import { type MappingSettings, sharesKey } from '../../../shared/settings/mapping.ts';
import { WHOLE_VALUE } from '../../../shared/settings/related.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { Identity } from '../../model/mapping/identity.ts';
import type { Id } from '../../model/mapping/template.ts';
import { type Contents, contentsOf, type Fields, itemsIn, WHOLE } from './contents.ts';
import { pairInBestZone } from './conventions.ts';
import { countIn, findCount } from './counts.ts';
import { explainCount, explainItems, explainList, explainRows } from './explain.ts';
import { type JoinGuess, selectionSettings } from './joins.ts';
import { stemsOf, wordsOf } from './likeness.ts';
import { findList, primaryKey, rowsOfItems } from './lists.ts';
import { isConvincing } from './pairing.ts';
import { type Context, unlessUnfit } from './row-sample.ts';
import { encodingsOf, type Sampled, type Source } from './sources.ts';
import { countOf, MOSTLY, mostly } from './tally.ts';
import { anyTemplate, type Reading, readingsOf, templatesFor, templatesOver } from './templates.ts';
import { joinRows } from './trial.ts';

/** Settings that the samples support, but for how their keys and values are encoded. */
export interface Draft {
  settings: MappingSettings;
  source: Source;
  contents: Contents;
  records: Sampled[];
}

/** What these hold may be copied from rows, but is not meant to follow them. */
const NOT_CACHES =
  /^(?:session|sess|lock|mutex|token|queu|job|bull|sidekiq|celery|ratelimit|rat|throttl|limiter|audit|outbox|idempotency|notoption)$/;
const MOST_LISTS = 60;
const COLUMNS_TRIED = 5;
const PARENTS_TRIED = 3;
/** Among more alternatives than this, a lone key is one of some family, not a list of its own. */
const MOST_LONE_KEYS = 60;

interface Sample {
  source: Source;
  contents: Contents;
  records: (Sampled & { fields: Fields })[];
  words: Set<string>;
  readings: Reading[];
}

function idsUnder(
  context: Context,
  { source, records }: Sample,
  table: TableInfo,
  templates: { key: string; member?: string },
) {
  try {
    const identity = new Identity({ ...templates, rows: 'list' }, table, context.zone, encodingsOf(source));
    const ids = records.map(({ ref }): Id | undefined => identity.idsOf(ref)[0]);
    return mostly(ids, Boolean) ? { columns: identity.columns, ids } : undefined;
  } catch (error) {
    return unlessUnfit(error);
  }
}

/** The ways in which the keys could name groups of rows: by one column, by two, or as a whole table. */
function* joinsByKey(
  context: Context,
  sample: Sample,
  fieldStems: string[],
): Generator<JoinGuess & { member?: string }> {
  const { schema, breadth } = context;
  const { words, readings } = sample;
  for (const table of schema.ranked(words, fieldStems).slice(0, breadth)) {
    const likely = schema.groupingColumns(table, words).slice(0, 2 * COLUMNS_TRIED);
    const twos = likely
      .slice(0, COLUMNS_TRIED)
      .flatMap((column, at) => likely.slice(at + 1).map((other) => [column, other]));
    const choices: ColumnInfo[][] = [[], ...likely.map((column) => [column]), ...twos];
    let left = 2 * COLUMNS_TRIED;
    for (const templates of templatesOver(readings, choices)) {
      const named = idsUnder(context, sample, table, templates);
      if (named) yield { table, ...named, ...templates };
      if (named && --left === 0) break;
    }
  }
}

/** The tables whose rows the keys could name, with those rows. Small ids are in every table, so the key must name it too. */
async function* parentsByKey(context: Context, { source, contents, records, words, readings }: Sample) {
  let left = PARENTS_TRIED;
  for (const table of context.schema.ranked(words, []).slice(0, context.breadth)) {
    for (const templates of templatesFor(readings, table)) {
      const rows = await joinRows({ source, contents, words, table, templates }, records, context).catch(unlessUnfit);
      const isTelling = rows?.joined.some(({ id }) => /\D/.test(id.join(''))) || context.schema.isNamed(table, words);
      if (!rows || rows.joined.length < MOSTLY * records.length || !isTelling) continue;
      yield { table, templates, ...rows };
      if (--left === 0) return;
    }
  }
}

async function findCounts(context: Context, sample: Sample, at: string): Promise<MappingSettings | undefined> {
  const { words } = sample;
  const records = sample.records.filter(({ fields }) => countIn(fields.get(at)?.value) !== undefined);
  if (records.length < 0.9 * sample.records.length) return undefined;
  const counts = records.map(({ fields }) => countIn(fields.get(at)?.value) ?? 0);
  const found = await findCount(context, joinsByKey(context, { ...sample, records }, []), counts, words);
  if (found) {
    const { table, key = '', member } = found.guess as JoinGuess & { member?: string };
    const { where } = selectionSettings(context, found.guess, found);
    return { table: table.name, key, member, rows: 'count', at: at || undefined, where };
  }
  for await (const { table, templates, joined } of at ? [] : parentsByKey(context, sample)) {
    const count = await explainCount(context, table, joined, WHOLE, words);
    if (count) return { table: table.name, ...templates, value: 'count', related: { count } };
  }
  return undefined;
}

async function findLists(context: Context, sample: Sample, at: string): Promise<MappingSettings | undefined> {
  const { words, source } = sample;
  const itemsOf = ({ fields }: { fields: Fields }) => itemsIn(fields.get(at)?.value ?? null, !at) ?? [];
  const lists = sample.records.map(itemsOf);
  const isOrdered = source.layout !== 'set';
  const fieldStems = stemsOf(lists.flat().flatMap((fields) => [...fields.keys()].filter((name) => name !== WHOLE)));
  const found = await findList(context, joinsByKey(context, sample, fieldStems), { lists, words, isOrdered });
  const direct = found && (await explainItems(context, found, 1));
  const isLink =
    direct &&
    !direct.value &&
    Object.values(direct.settings.fields ?? {}).filter((path) => path.includes('.')).length > 1;

  for await (const { table, templates, joined } of at || (direct && !isLink) ? [] : parentsByKey(context, sample)) {
    const records = joined.map((record) => ({ cells: record.cells, items: itemsOf(record) }));
    const relation = await explainList(context, table, records, { words, isOrdered, depth: 0 });
    if (relation && (relation.through || !direct))
      return { table: table.name, ...templates, related: { [WHOLE_VALUE]: relation } };
  }
  if (!direct) return undefined;
  const { table, key = '', member } = direct.guess as JoinGuess & { member?: string };
  const { linkWhere: _, ...selection } = selectionSettings(context, direct.guess, direct.membership);
  return { table: table.name, key, member, rows: 'list', at: at || undefined, ...selection, ...direct.settings };
}

/** A document that holds hardly any of its own row, but that row's lists or counts. */
async function findOwner(context: Context, sample: Sample): Promise<MappingSettings | undefined> {
  for await (const { table, templates, joined, identity } of parentsByKey(context, sample)) {
    const { settings } = await explainRows(context, table, joined, identity.columns);
    if (Object.values(settings.related ?? {}).some(({ many, count }) => many || count)) {
      return { table: table.name, ...templates, ...settings };
    }
  }
  return undefined;
}

/** Rows that are found by the ids in them, where nothing explains which ones a key holds. */
async function findAnyRows(
  context: Context,
  { records, words, source }: Sample,
  at: string,
): Promise<MappingSettings | undefined> {
  const items = records
    .flatMap(({ fields }) => itemsIn(fields.get(at)?.value ?? null) ?? (at ? [] : [fields]))
    .slice(0, 200);
  if (source.key.guesses.length > 0 || source.member || items.some((fields) => fields.has(WHOLE))) return undefined;
  const fieldStems = stemsOf(items.flatMap((fields) => [...fields.keys()]));
  for (const table of context.schema.ranked(words, fieldStems).slice(0, PARENTS_TRIED)) {
    const rows = await rowsOfItems(context, table, items);
    const key = primaryKey(table);
    const joined = rows.flatMap((cells, place) => (cells ? { cells, fields: items[place] as Fields, id: [] } : []));
    if (joined.length === 0 || joined.length < MOSTLY * items.length) continue;
    const { pairs } = pairInBestZone(joined, table.columns, context.zone);
    const values = pairs.filter(({ column }) => !key.includes(column));
    if (countOf(pairs, ({ column }) => key.includes(column)) < key.length || !isConvincing(values, false)) continue;
    const { settings } = await explainRows(context, table, joined, key, 1);
    return { table: table.name, key: anyTemplate(source.key), rows: 'any', at: at || undefined, ...settings };
  }
  return undefined;
}

async function findIn(context: Context, sample: Sample): Promise<MappingSettings | undefined> {
  const { records, contents, source } = sample;
  const valuesAt = (field: string) =>
    records.map(({ fields }) => fields.get(field)?.value ?? null).filter((value) => value !== null);
  const isList = (field: string) => mostly(valuesAt(field), (value) => itemsIn(value, !field));
  if (contents.isSingle) {
    if (!isList(WHOLE)) return findCounts(context, sample, WHOLE);
    return (await findLists(context, sample, WHOLE)) ?? findAnyRows(context, sample, WHOLE);
  }
  const names = [...new Set(records.flatMap(({ fields }) => [...fields.keys()]))];
  const size = (field: string) =>
    valuesAt(field).reduce((sum, value) => sum + (itemsIn(value)?.flatMap((item) => [...item]).length ?? 0), 0);
  const [list] = names.filter(isList).sort((a, b) => size(b) - size(a));
  const hasCounts = names.some((field) => mostly(valuesAt(field), (value) => countIn(value) !== undefined));
  const owned = list !== undefined || hasCounts ? await findOwner(context, sample) : undefined;
  if (owned) return owned;
  const listed =
    list === undefined
      ? undefined
      : ((await findLists(context, sample, list)) ?? (await findAnyRows(context, sample, list)));
  return listed ?? (source.layout === 'hash' ? undefined : findAnyRows(context, sample, WHOLE));
}

/** Finds what keys hold that is not one row: a list, a count, or rows that only their own ids name. */
export async function findGroups(context: Context, source: Source): Promise<Draft | undefined> {
  const words = wordsOf(source);
  const isLone = !source.key.pieces.includes(undefined) && !source.member;
  if (source.layout === 'zset-member' || (isLone && source.key.crowd > MOST_LONE_KEYS)) return undefined;
  const isTable = (word: string) => context.schema.tables.some((names) => names.isNamedBy(new Set([word])));
  if ([...words].some((word) => NOT_CACHES.test(word) && !isTable(word))) return undefined;
  const [contents] = contentsOf(source);
  if (!contents) return undefined;
  const sampled = (await source.sample()).slice(0, MOST_LISTS);
  const records = sampled.map((record) => ({ ...record, fields: contents.fieldsOf(record.stored) }));
  const readings = readingsOf(source.member ? [source.key, source.member] : [source.key]);
  const settings = await findIn(context, { source, contents, records, words, readings });
  if (!settings) return undefined;
  const isValue = settings.rows === 'count' ? !settings.at : !settings.rows && settings.value !== undefined;
  const layout = source.layout !== 'string' || sharesKey(source.layout) ? source.layout : isValue ? 'string' : 'json';
  return { settings: { ...settings, layout }, source, contents, records };
}

import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { type MappingSettings, mappingSchema } from '../../../shared/settings/mapping.ts';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import type { Evidence } from '../../../shared/suggestions.ts';
import type { Binding, Bindings } from '../../model/mapping/bindings.ts';
import type { Identity } from '../../model/mapping/identity.ts';
import { Mapping } from '../../model/mapping/mapping.ts';
import { memberPath } from '../../model/mapping/related-items.ts';
import { fieldName } from '../../model/mapping/shown.ts';
import { itemIdsIn } from '../../pipeline/compare/compare-records.ts';
import { type Comparison, judge } from '../../pipeline/compare/comparison.ts';
import { isSpringHash } from '../../pipeline/repair/spring-indexes.ts';
import { layoutNamed } from '../../stores/redis/layouts/index.ts';
import { whereText } from '../../stores/sql/conditions.ts';
import { RecordSource, TOO_MANY_ROWS } from '../../stores/sql/record-source.ts';
import { nullMarker } from './conventions.ts';
import { explainRows } from './explain.ts';
import type { Family } from './families.ts';
import { liveConditions } from './filters.ts';
import type { Draft } from './groups.ts';
import { ID_RUN } from './name-sample.ts';
import { type Context, unlessUnfit } from './row-sample.ts';
import { encodingsOf } from './sources.ts';
import { countOf, largestFirst, mostly } from './tally.ts';
import type { Trial } from './trial.ts';

const NEARLY_ALL = 0.8;
const OPENED = 20;
const EXAMPLES = 10;
/** Drift in more than this share of the records, in one place, is likelier a wrong guess. */
const MOST_DRIFT = { list: 0.45, parent: 0.12 };

export interface Proposal {
  settings: MappingSettings;
  evidence: Evidence;
  identity: Identity;
  isSpringHash: boolean;
  /** A few of its records. */
  refs: RecordRef[];
}

/** Whether a proposal's records are those of another mapping. */
export const isCoveredBy = (identity: Identity, { refs }: Proposal): boolean =>
  mostly(refs, (ref) => identity.idsOf(ref).some((id) => !identity.looksNested(id)));

const chainToName = (family: Family | undefined) => (family?.chain === 'text' ? undefined : family?.chain);

/** A key that is nothing but a text id would claim every other key, unless the ids have a form to go by. */
function idPatternOf({ identity, joined }: Trial): string | undefined {
  const { texts, placeholders } = identity.key;
  if (identity.member || texts.join('') !== '' || !placeholders[0]?.spelling.isText) return undefined;
  const formOf = (run: string, at: number) => {
    if (at % 2 === 0) return run.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    return run.length === 36 && run.includes('-') ? '[0-9a-fA-F-]{36}' : run.includes('-') ? '[0-9-]+' : '[0-9]+';
  };
  const forms = largestFirst(joined, ({ ref }) => identity.labelOf(ref).label.split(ID_RUN).map(formOf).join(''));
  return forms.length === 1 && joined.length > 1 ? forms[0]?.[0] : undefined;
}

/** Works out all that records hold, once their own row is known. */
export async function draftOf(context: Context, trial: Trial): Promise<Draft> {
  const { candidate, identity, joined, records } = trial;
  const { table, templates, contents, source } = candidate;
  const value = contents.isSingle ? trial.pairs[0]?.column : undefined;
  context.zone = trial.zone;
  const { settings, pairs, uncached } = value
    ? {
        settings: { value: value.name },
        pairs: trial.pairs,
        uncached: table.columns.filter((column) => column !== value),
      }
    : await explainRows(context, table, joined, identity.columns);
  const cached = joined.filter(({ fields }) => fields.size > 0).map(({ cells }) => cells);
  // A remembered miss holds no column, so only a filter can tell that it stands for a deleted row.
  const unseen = cached.length < joined.length ? table.columns : uncached;
  const where = whereText(context.sql, await liveConditions(context, table, unseen, cached));
  const extra = { idPattern: idPatternOf(trial), ...settings, where, nullAs: nullMarker(joined, pairs) };
  return {
    settings: { table: table.name, ...templates, layout: contents.layout, ...extra },
    source,
    contents,
    records,
  };
}

function completed({ settings, source, contents }: Draft, { zone, serverZone }: Context): MappingSettings {
  const { field = chainToName(source.member), value } = contents.encoding;
  const isJson = value === 'json' && settings.layout === 'json';
  const encoding = { key: chainToName(source.key), field, value: isJson ? undefined : value };
  const { table, key, layout, ...rest } = settings;
  const whole = {
    ...{ table, key, layout: layout === 'hash' ? undefined : layout, ...rest },
    timezone: zone === serverZone ? undefined : zone.name,
    encoding: Object.values(encoding).some(Boolean) ? encoding : undefined,
  };
  // Leaves out what is unset, at any depth.
  return JSON.parse(JSON.stringify(whole));
}

/** Every place that a mapping compares, with the test of whether a record differs there. */
function* placesIn(
  bindings: Bindings,
  comparisons: Comparison[],
  path = '',
): Generator<Omit<Evidence['fields'][number], 'agrees'>> {
  const equalIn = (differs: (comparison: Comparison) => unknown) => comparisons.length - countOf(comparisons, differs);
  const differsAt = (binding: Binding) => (comparison: Comparison) =>
    comparison.differences.includes(binding) ||
    comparison.related?.some((difference) => difference.binding === binding);
  for (const binding of bindings.all) {
    const equal = equalIn(differsAt(binding));
    const slot = comparisons.map(({ opened }) => opened?.slots.get(binding)).find(Boolean);
    const name = bindings.isSingleValue && path ? '' : fieldName(binding, slot, bindings);
    if (equal < comparisons.length || !(binding.optional || (binding.isId && !bindings.isSingleValue))) {
      yield { field: memberPath(path, name), column: binding.column.name, equal };
    }
  }
  for (const relation of bindings.relations.filter(({ isMember }) => isMember)) {
    const field = `${memberPath(path, relation.name)}${relation.kind === 'many' ? '[]' : ''}`;
    const equal = equalIn(({ related }) => related?.some((each) => each.problem && each.relation === relation));
    if (relation.kind === 'many' ? !relation.join.byItemIds : equal < comparisons.length) {
      yield { field, column: relation.bindings.table.name, equal };
    }
    yield* placesIn(relation.bindings, comparisons, field);
  }
}

/** Compares the samples by the very code that `diff` uses, so the evidence cannot promise what it would not show. */
async function compareSamples(context: Context, settings: MappingSettings, { source, records }: Draft) {
  const { sql, schema, serverZone, signal } = context;
  const [table, ...relatedTables] = [settings.table, ...relatedTableNames(settings)].flatMap(
    (name) => schema.tables.find((names) => names.table.name === name)?.table ?? [],
  );
  if (!table || !mappingSchema.safeParse(settings).success) return undefined;
  const mapping = new Mapping(table.name, settings, table, {
    serverZone: serverZone.name,
    encodings: encodingsOf(source),
    relatedTables,
  });
  const named = records.flatMap((record) =>
    mapping.identity
      .idsOf(record.ref)
      .slice(0, 1)
      .map((id) => ({ ...record, id })),
  );
  const itemIds = settings.rows === 'any' ? named.map(({ stored }) => itemIdsIn(mapping, stored)) : undefined;
  const rows = await new RecordSource(sql, mapping).byIds(
    named.map(({ id }) => id),
    { signal, itemIds },
  );
  const bound = { mapping, layout: layoutNamed(settings.layout) };
  const comparisons = named.flatMap(({ ref, id, stored }, at) => {
    const row = itemAt(rows, at);
    if (row === TOO_MANY_ROWS) return [];
    const comparison = judge(bound, ref, id, stored, row);
    // Only an opened record tells the names that Redis has for the columns.
    if (at < OPENED && comparison.status === 'equal' && stored) comparison.opened ??= mapping.shape.open(stored);
    return comparison.status === 'equal' && !row ? [] : comparison;
  });
  return { mapping, comparisons };
}

/** The settings without the relations that the samples turn out to speak against. */
function withoutRefuted(settings: MappingSettings, refuted: string[]): MappingSettings {
  const prune = (related: MappingSettings['related'], path: string): MappingSettings['related'] => {
    const kept = Object.entries(related ?? {}).flatMap(([name, relation]) => {
      const own = `${memberPath(path, name)}${relation.many ? '[]' : ''}`;
      return refuted.includes(own) ? [] : [[name, { ...relation, related: prune(relation.related, own) }]];
    });
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };
  const items = settings.rows ? `${settings.at ?? ''}[]` : '';
  return JSON.parse(JSON.stringify({ ...settings, related: prune(settings.related, items) }));
}

async function verified(
  context: Context,
  settings: MappingSettings,
  draft: Draft,
  mayPrune = true,
): Promise<Proposal | undefined> {
  const { mapping, comparisons = [] } = (await compareSamples(context, settings, draft)) ?? {};
  const withRow = comparisons.filter(({ row, status }) => row && status !== 'unreadable');
  const [first] = withRow;
  if (!mapping || !first || withRow.length < countOf(comparisons, ({ status }) => status === 'unreadable'))
    return undefined;

  const fields = [...placesIn(mapping.bindings, withRow)].map((place) => ({
    ...place,
    agrees: place.equal >= NEARLY_ALL * withRow.length,
  }));
  const isJoin = ({ column }: (typeof fields)[number]) =>
    column.startsWith('COUNT(') || [mapping.table, ...mapping.relatedTables].some(({ name }) => name === column);
  const allowed = ({ field, column }: (typeof fields)[number]) =>
    Math.max(
      2,
      withRow.length * (field.endsWith('[]') || column.startsWith('COUNT(') ? MOST_DRIFT.list : MOST_DRIFT.parent),
    );
  const isRefuted = (place: (typeof fields)[number]) =>
    !mapping.isSingleRow && isJoin(place) && withRow.length - place.equal > allowed(place);
  const refuted = fields.filter(isRefuted).map(({ field }) => field);
  if (refuted.length > 0)
    return mayPrune ? verified(context, withoutRefuted(settings, refuted), draft, false) : undefined;

  const { identity } = mapping;
  const { label, memberLabel } = identity.labelOf(first.ref);
  const example = memberLabel === undefined ? label : `${label} ${memberLabel}`;
  const evidence = { sampled: comparisons.length, withRow: withRow.length, example, fields };
  return {
    settings,
    evidence,
    identity,
    isSpringHash: isSpringHash(first.stored),
    refs: withRow.slice(0, EXAMPLES).map(({ ref }) => ref),
  };
}

/** Undefined if the samples, compared in earnest, refute the draft. */
export const propose = (context: Context, draft: Draft): Promise<Proposal | undefined> =>
  verified(context, completed(draft, context), draft).catch(unlessUnfit);

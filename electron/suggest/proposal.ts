import { itemAt } from '../../shared/batches.ts';
import type { RecordRef } from '../../shared/findings.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import type { Evidence } from '../../shared/suggestions.ts';
import { attempt } from '../codecs/codec.ts';
import { Mapping } from '../mapping/mapping.ts';
import type { Zone } from '../mapping/zone.ts';
import { WHOLE } from './contents.ts';
import { nullMarker } from './conventions.ts';
import type { Family } from './families.ts';
import { ID_RUN } from './name-sample.ts';
import { countOf, largestFirst } from './tally.ts';
import type { Trial } from './trial.ts';

const NEARLY_ALL = 0.8;
const EXAMPLES = 10;

export interface Proposal {
  settings: MappingSettings;
  evidence: Evidence;
  /** A few of its records. */
  refs: RecordRef[];
}

const withoutUnset = <Settings extends object>(settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Settings;

const chainToName = (family: Family | undefined) => (family?.chain === 'text' ? undefined : family?.chain);

/** The shortest settings that compare the paired columns and no others: a column that is never cached is not drift. */
function columnSettings({
  candidate,
  identity,
  joined,
  pairs,
}: Trial): Pick<MappingSettings, 'value' | 'fields' | 'ignore'> {
  if (candidate.contents.isSingle) return { value: pairs[0]?.column.name };
  if (!pairs.every((pair) => pair.byName)) {
    return { fields: Object.fromEntries(pairs.map(({ field, column }) => [field, column.name])) };
  }
  const uncached = candidate.table.columns.filter(
    (column) =>
      !identity.columns.includes(column) &&
      !pairs.some((pair) => pair.column === column) &&
      joined.some(({ cells }) => cells.get(column) !== null),
  );
  return uncached.length > 0 ? { ignore: uncached.map((column) => column.name) } : {};
}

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

function settingsOf(trial: Trial, serverZone: Zone): MappingSettings {
  const { table, templates, contents, source } = trial.candidate;
  const { field = chainToName(source.member), value } = contents.encoding;
  const encoding = withoutUnset({ key: chainToName(source.key), field, value });
  return withoutUnset({
    table: table.name,
    key: templates.key,
    layout: contents.layout === 'hash' ? undefined : contents.layout,
    member: templates.member,
    idPattern: idPatternOf(trial),
    ...columnSettings(trial),
    timezone: trial.zone === serverZone ? undefined : trial.zone.name,
    nullAs: nullMarker(trial.joined, trial.pairs),
    encoding: Object.keys(encoding).length > 0 ? encoding : undefined,
  });
}

/** Counted by the very code that compares, so the evidence cannot promise what a comparison would not show. */
function evidenceOf({ records, joined, pairs }: Trial, mapping: Mapping): Evidence {
  const open = (record: Trial['records'][number]) => attempt(() => mapping.shape.open(record.stored));
  const differences = joined.map((record) => {
    const row = mapping.bindings.columns.map((column) => record.cells.get(column) ?? null);
    return attempt(() => mapping.differences(mapping.shape.open(record.stored), row)) ?? mapping.bindings.all;
  });
  const withRow = new Set(joined.map(({ ref }) => ref));
  const cachedMisses = countOf(records, (record) => !withRow.has(record.ref) && open(record)?.isNull);
  const { label, memberLabel } = mapping.identity.labelOf(itemAt(joined, 0).ref);
  return {
    sampled: records.length - cachedMisses,
    withRow: joined.length,
    example: memberLabel === undefined ? label : `${label} ${memberLabel}`,
    fields: pairs
      .filter(({ column, equal, compared }) => equal < compared || !mapping.identity.columns.includes(column))
      .map(({ field, column }) => {
        const equal = countOf(differences, (bindings) => !bindings.some((binding) => binding.column === column));
        return {
          field: field === WHOLE ? column.name : field,
          column: column.name,
          equal,
          agrees: equal >= NEARLY_ALL * joined.length,
        };
      }),
  };
}

export function propose(trial: Trial, serverZone: Zone): Proposal {
  const settings = settingsOf(trial, serverZone);
  const { table } = trial.candidate;
  const mapping = new Mapping(table.name, settings, table, {
    serverZone: serverZone.name,
    encodings: trial.identity.encodings,
  });
  const evidence = evidenceOf(trial, mapping);
  return { settings, evidence, refs: trial.joined.slice(0, EXAMPLES).map(({ ref }) => ref) };
}

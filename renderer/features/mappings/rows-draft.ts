import { filled } from '../../../shared/filled.ts';
import type { RelationSettings } from '../../../shared/settings/related.ts';
import { t } from './text.ts';

export type Pair = [string, string];
export type Codes = NonNullable<RelationSettings['values']>[string];

/** By the path of the setting, such as `related.lines.join`. */
export type Problems = Partial<Record<string, string>>;

type RowSettings = Omit<RelationSettings, 'table' | 'join' | 'through' | 'many' | 'count'>;

/** What a mapping and a relation both set, as it stands in the form. Named entries are lists, so that one can be half typed. */
export interface RowsDraft extends Omit<RowSettings, 'fields' | 'values' | 'related'> {
  fields?: Pair[];
  values?: [column: string, codes: Codes][];
  related?: RelationDraft[];
}

export interface RelationDraft extends RowsDraft, Pick<RelationSettings, 'table' | 'many' | 'count'> {
  name: string;
  join: Pair[];
  through?: { table: string; join: Pair[]; where?: string };
}

/** Which settings have a use, given what Redis holds of the rows. */
export interface Uses {
  value: boolean;
  order: boolean;
  /** False if only their number is held. */
  columns: boolean;
}

export const relationUses = ({ many, count }: RelationDraft): Uses => ({
  value: !count,
  order: !!many,
  columns: !count,
});

export function toRelationDraft(name: string, relation: RelationSettings): RelationDraft {
  const { join, through } = relation;
  return {
    ...relation,
    ...toRowsDraft(relation),
    name,
    join: Object.entries(join),
    through: through && { ...through, join: Object.entries(through.join) },
  };
}

export const toRowsDraft = ({ fields, values, related }: RowSettings) => ({
  fields: fields && Object.entries(fields),
  values: values && Object.entries(values),
  related: related && Object.entries(related).map(([name, relation]) => toRelationDraft(name, relation)),
});

export const problemsUnder = (problems: Problems, prefix: string): Problems =>
  Object.fromEntries(
    Object.entries(problems).flatMap(([path, problem]) =>
      path.startsWith(prefix) ? [[path.slice(prefix.length), problem]] : [],
    ),
  );

type Report = (setting: string, problem: string) => void;

/** An empty list is kept, since `fields: {}` says something. A list of nothing but blank entries is not. */
function readEntries(entries: [string, string | object][] | undefined, setting: string, report: Report) {
  const isSet = (value: string | object) => Object.keys(value).length > 0;
  const begun = entries?.filter(([name, value]) => name || isSet(value)) ?? [];
  const repeated = begun.find(([name], place) => begun.findIndex(([other]) => other === name) !== place);
  if (begun.some(([name, value]) => !name || !isSet(value))) report(setting, t('incomplete'));
  else if (repeated) report(setting, t('twice', { name: repeated[0] }));
  return begun.length > 0 || entries?.length === 0 ? Object.fromEntries(begun) : undefined;
}

function readRelation(draft: RelationDraft, report: Report): object {
  const { name: _name, table, join, through, ...rest } = draft;
  return filled({
    table,
    through: through && filled({ ...through, join: readEntries(through.join, 'through.join', report) ?? {} }),
    join: readEntries(join, 'join', report) ?? {},
    ...rest,
    ...readRows(draft, relationUses(draft), report),
  });
}

/** The settings that a draft stands for, with undefined for those that have no use. */
export function readRows(draft: RowsDraft, uses: Uses, report: Report) {
  const value = uses.value ? draft.value : undefined;
  const related = draft.related?.map((relation): [string, object] => [
    relation.name,
    readRelation(
      relation,
      (setting, problem) => uses.columns && report(`related.${relation.name}.${setting}`, problem),
    ),
  ]);
  return {
    value,
    fields: uses.columns && !value ? readEntries(draft.fields, 'fields', report) : undefined,
    values: readEntries(draft.values, 'values', report),
    orderBy: uses.order ? draft.orderBy : undefined,
    limit: uses.order ? draft.limit : undefined,
    related: uses.columns ? readEntries(related, 'related', report) : undefined,
  };
}

/** Codes as they are typed: names in the order of their numbers, or `A=ACTIVE`. */
export function codeTags(codes: Codes): string[] {
  if (Array.isArray(codes) && !codes.some((name) => name === null || String(name).includes('=')))
    return codes.map(String);
  return Object.entries(codes).flatMap(([code, name]) => (name === null ? [] : `${code}=${name}`));
}

export function readCodes(tags: string[]): Codes {
  if (!tags.some((tag) => tag.includes('='))) return tags;
  return Object.fromEntries(
    tags.map((tag, place) => {
      const at = tag.indexOf('=');
      return [at === -1 ? place : tag.slice(0, at).trim(), tag.slice(at + 1).trim()];
    }),
  );
}

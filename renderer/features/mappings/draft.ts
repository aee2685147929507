import { filled } from '../../../shared/filled.ts';
import { capitalized, messageOfIssue } from '../../../shared/messages/message.ts';
import { holdsList, type MappingSettings, mappingSchema, sharesKey } from '../../../shared/settings/mapping.ts';
import { WHOLE_VALUE } from '../../../shared/settings/related.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { translated } from '../../ui/translated.ts';
import type { Catalog } from './catalog.ts';
import { singular } from './offers.ts';
import { type Problems, type RowsDraft, readRows, toRowsDraft, type Uses } from './rows-draft.ts';
import { t } from './text.ts';

/** Settings as they stand in the form. With a `query`, even an empty one, `table` is only remembered. */
export interface Draft extends Omit<Partial<MappingSettings>, keyof RowsDraft>, RowsDraft {}

export interface FormProps<Settings = Draft> {
  draft: Settings;
  problems: Problems;
  columns: string[];
  catalog: Catalog;
  change(settings: Partial<Settings>): void;
}

export const toDraft = (settings: Partial<MappingSettings> = {}): Draft => ({ ...settings, ...toRowsDraft(settings) });

const holdsRelatedList = ({ rows, related }: Draft) => !rows && !!related?.some(({ name }) => name === WHOLE_VALUE);

export const usesOf = ({ layout = 'hash', rows }: Draft): Uses => ({
  value: rows ? rows !== 'count' : layout !== 'hash' && layout !== 'json' && !isCollection(layout),
  order: rows === 'list',
  columns: rows !== 'count',
});

const isCollection = (layout: Draft['layout']) => layout === 'list' || layout === 'set';

/** A choice of what a key holds, with a layout that can hold it. */
export function withRows({ layout = 'hash', at, related }: Draft, rows: Draft['rows']): Draft {
  const fits = isCollection(layout)
    ? holdsList({ rows }) || holdsRelatedList({ rows, related })
    : !rows || layout !== 'hash' || at;
  return fits ? { rows } : { rows, layout: rows === 'count' ? 'string' : 'json' };
}

export const withLayout = (draft: Draft, layout: Draft['layout']): Draft =>
  isCollection(layout) && !holdsList(draft) && !holdsRelatedList(draft) ? { layout, rows: 'list' } : { layout };

/** The settings that a draft stands for, or what is wrong with it. What the layout has no use for is left out. */
export function readDraft(draft: Draft): { settings?: MappingSettings; problems: Problems } {
  const unfinished: Problems = {};
  const encoding = filled(draft.encoding ?? {});
  const given = filled({
    ...draft,
    ...readRows(draft, usesOf(draft), (setting, problem) => {
      unfinished[setting] = problem;
    }),
    table: draft.query === undefined ? draft.table : undefined,
    member: sharesKey(draft.layout) ? draft.member : undefined,
    encoding: Object.keys(encoding).length > 0 ? encoding : undefined,
  });
  // An empty `nullAs` is a setting like any other: the application stores an empty string.
  const candidate = { ...given, ...(draft.nullAs === '' && { nullAs: '' }) };
  const { data, error } = mappingSchema.safeParse(candidate);

  const problems: Problems = Object.fromEntries(
    (error?.issues ?? []).map(({ path, message }) => [
      path.join('.'),
      String(path[0]) in candidate ? translated(capitalized(messageOfIssue({ message }))) : t('required'),
    ]),
  );
  return Object.keys(unfinished).length > 0
    ? { problems: { ...problems, ...unfinished } }
    : { settings: data, problems };
}

/** The usual spelling of a table's keys, to start from: `product:{id}` for `products`. */
export function usualTemplate({ name, uniqueKeys, columns }: TableInfo): string {
  const id = uniqueKeys[0] ?? columns.slice(0, 1).map((column) => column.name);
  return [singular(name), ...id.map((column) => `{${column}}`)].join(':');
}

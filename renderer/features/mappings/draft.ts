import { filled } from '../../../shared/filled.ts';
import { type MappingSettings, mappingSchema, sharesKey } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { translated } from '../../ui/translated.ts';
import { t } from './text.ts';

/** Settings as they stand in the form. Fields are a list, so that one can be half typed. */
export interface Draft extends Omit<Partial<MappingSettings>, 'fields'> {
  fields: [name: string, column: string][];
}

export type Problems = Partial<Record<string, string>>;

export interface FormProps {
  draft: Draft;
  problems: Problems;
  columns: string[];
  change(settings: Partial<Draft>): void;
}

export const toDraft = (settings: Partial<MappingSettings> = {}): Draft => ({
  ...settings,
  fields: Object.entries(settings.fields ?? {}),
});

export const holdsOneColumn = ({ layout = 'hash' }: Draft): boolean => layout !== 'hash' && layout !== 'json';

const unlessEmpty = (block: object) => (Object.keys(block).length > 0 ? block : undefined);

function fieldProblem(fields: Draft['fields']): string | undefined {
  if (fields.some(([name, column]) => !name || !column)) return t('fields.incomplete');
  const repeated = fields.find(([name], place) => fields.findIndex(([other]) => other === name) !== place);
  return repeated && t('fields.twice', { name: repeated[0] });
}

/** The settings that a draft stands for, or what is wrong with it. What the layout has no use for is left out. */
export function readDraft(draft: Draft): { settings?: MappingSettings; problems: Problems } {
  const value = holdsOneColumn(draft) ? draft.value : undefined;
  const fields = value ? [] : draft.fields.filter(([name, column]) => name || column);
  const given = filled({
    ...draft,
    value,
    onRestart: draft.truth === 'redis' ? draft.onRestart : undefined,
    member: sharesKey(draft.layout) ? draft.member : undefined,
    fields: unlessEmpty(Object.fromEntries(fields)),
    ignore: draft.ignore?.length ? draft.ignore : undefined,
    encoding: unlessEmpty(filled(draft.encoding ?? {})),
  });
  // An empty `nullAs` is a setting like any other: the application stores an empty string.
  const candidate = { ...given, ...(draft.nullAs === '' && { nullAs: '' }) };
  const { data, error } = mappingSchema.safeParse(candidate);

  const problems: Problems = Object.fromEntries(
    (error?.issues ?? []).map(({ path, message }) => [
      path.join('.'),
      String(path[0]) in candidate ? translated(message).replace(/^./, (first) => first.toUpperCase()) : t('required'),
    ]),
  );
  const fieldsWrong = fieldProblem(fields);
  return fieldsWrong ? { problems: { ...problems, fields: fieldsWrong } } : { settings: data, problems };
}

/** The usual spelling of a table's keys, to start from: `product:{id}` for `products`. */
export function usualTemplate({ name, uniqueKeys, columns }: TableInfo): string {
  const singular = name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');
  const id = uniqueKeys[0] ?? columns.slice(0, 1).map((column) => column.name);
  return [singular, ...id.map((column) => `{${column}}`)].join(':');
}

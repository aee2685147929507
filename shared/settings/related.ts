import { z } from 'zod';
import { forZod, type Message, msg, zodMsg } from '../messages/message.ts';

/** The most rows that one record may hold, in all its lists together. */
export const MAX_RECORD_ROWS = 100_000;

/** As a relation's name: the whole value is that relation's list. */
export const WHOLE_VALUE = '.';

const SORT_KEY = /^\s*(?:`([^`]+)`|"([^"]+)"|([^\s`"(),]+))(?:\s+(asc|desc))?\s*$/i;

/** Reads `created_at DESC, id`. Undefined if it is anything but columns with directions. */
export function parseOrder(orderBy: string): { column: string; descending: boolean }[] | undefined {
  const keys = orderBy.split(',').map((key) => SORT_KEY.exec(key));
  if (!keys.every((key) => key !== null)) return undefined;
  return keys.map(([, a, b, c, direction]) => ({
    column: a ?? b ?? c ?? '',
    descending: direction?.toLowerCase() === 'desc',
  }));
}

const code = z.union([z.string(), z.number(), z.boolean()]);

/** Which of a table's rows count, and what Redis holds of each. A mapping and a relation say it in the same words. */
export const rowSettings = {
  value: z.string().optional().describe('The one column held by a string, a score, a hash field or an item of a list'),
  fields: z
    .record(z.string(), z.string())
    .optional()
    .describe('Redis name to column, or to relation.column; every column by default'),
  ignore: z.array(z.string()).optional().describe('Columns or Redis names to leave out'),
  values: z
    .record(
      z.string(),
      z.union([z.array(code.nullable()), z.record(z.string(), code)], zodMsg('settings.mustListNames')),
    )
    .optional()
    .describe("For a column of codes, what Redis holds for each: a list for 0, 1, 2, or the column's value to Redis's"),
  where: z.string().min(1).optional().describe('One SQL expression; other rows count as absent'),
  orderBy: z
    .string()
    .refine(parseOrder, zodMsg('settings.badOrderBy'))
    .optional()
    .describe('The order of a list, such as created_at DESC. Without it, order does not count'),
  limit: z
    .int(zodMsg('settings.mustBeWholeNumber'))
    .min(1)
    .max(MAX_RECORD_ROWS, zodMsg('settings.mustBeAtMost', { maxRecordRows: MAX_RECORD_ROWS }))
    .optional()
    .describe('How many of the first rows a list holds'),
};

const join = z
  .record(z.string(), z.string(), zodMsg('settings.badJoin'))
  .refine((pairs) => Object.keys(pairs).length > 0, zodMsg('settings.emptyJoin'));

interface ListSettings {
  value?: string;
  fields?: object;
  orderBy?: string;
  limit?: number;
}

/** The settings that do not go together, each with the reason. `needs` is the setting that makes it a list. */
export function rowMisfits(settings: ListSettings, isList: boolean, needs: string): [keyof ListSettings, Message][] {
  const { value, fields, orderBy, limit } = settings;
  const misfits: [keyof ListSettings, Message | false][] = [
    ['fields', !!value && !!fields && msg('settings.notWithValue')],
    ['orderBy', orderBy !== undefined && !isList && msg('settings.needsSetting', { needs })],
    ['limit', limit !== undefined && orderBy === undefined && msg('settings.needsOrderBy')],
  ];
  return misfits.filter((misfit): misfit is [keyof ListSettings, Message] => misfit[1] !== false);
}

const relation = z.strictObject({
  table: z.string().min(1).describe('The related table or view'),
  join: join.describe("A column of the row, or with through of the link table, to the related table's"),
  through: z
    .strictObject(
      { table: z.string().min(1), join, where: rowSettings.where },
      {
        error: (issue) => (issue.code === 'invalid_type' ? zodMsg('settings.badThrough') : undefined),
      },
    )
    .optional()
    .describe("The link table of a many-to-many, and a column of the row to the link table's"),
  many: z.boolean().optional().describe('Redis holds a list of these rows'),
  count: z.boolean().optional().describe('Redis holds the number of these rows'),
  ...rowSettings,
});

export type RelationSettings = z.infer<typeof relation> & { related?: Record<string, RelationSettings> };

export const relatedSchema: z.ZodType<Record<string, RelationSettings>, Record<string, RelationSettings>> = z.record(
  z.string().min(1),
  relation.extend({ related: z.lazy(() => relatedSchema).optional() }).superRefine((settings, context) => {
    const reject = (setting: string, message: Message) =>
      context.addIssue({ code: 'custom', path: [setting], message: forZod(message) });
    for (const misfit of rowMisfits(settings, !!settings.many, 'many: true')) reject(...misfit);
    for (const setting of ['many', 'value', 'fields', 'related'] as const) {
      if (settings.count && settings[setting]) reject(setting, msg('settings.notWithCountRelation'));
    }
  }),
);

/** The tables that relations name, at any depth, each once. */
export function relatedTableNames({ related = {} }: Pick<RelationSettings, 'related'>): string[] {
  const names = Object.values(related).flatMap((relation) => [
    relation.table,
    ...(relation.through ? [relation.through.table] : []),
    ...relatedTableNames(relation),
  ]);
  return [...new Set(names)];
}

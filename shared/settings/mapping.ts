import { z } from 'zod';
import { positiveDurationSchema } from '../duration.ts';
import { choice } from './choice.ts';
import { encodingSchema } from './encoding.ts';
import { feedSchema, syncMisfit } from './feed.ts';
import { relatedSchema, rowMisfits, rowSettings, WHOLE_VALUE } from './related.ts';

export const LAYOUTS = ['hash', 'json', 'string', 'hash-field', 'zset-member', 'list', 'set'] as const;
export type LayoutName = (typeof LAYOUTS)[number];
export const ON_RESTART = ['park', 'add', 'save'] as const;
export type Side = 'redis' | 'sql';

/** Whether one key holds many records, each under a field or member. */
export const sharesKey = (layout: LayoutName | undefined): boolean =>
  layout === 'hash-field' || layout === 'zset-member';

export const holdsList = ({ rows }: { rows?: string }): boolean => rows === 'list' || rows === 'any';

/** The settings that make a record a cache, which is never saved to SQL. */
const CACHE_SETTINGS = ['query', 'rows', 'related', 'at'] as const;

export const isCacheOnly = (settings: Partial<Record<(typeof CACHE_SETTINGS)[number], unknown>> = {}): boolean =>
  CACHE_SETTINGS.some((setting) => settings[setting]);

/** What a `query` is called where a table's name would stand. */
export const QUERY_NAME = 'query';

const template = z.string('must be text; put it in quotes if it starts with {').min(1);

const settings = z.strictObject({
  table: z.string().min(1).optional().describe('A table, or a view, which is never written'),
  query: z.string().min(1).optional().describe('One SELECT, in place of a table'),
  key: template.describe('Key template, such as "product:{id}"'),
  layout: choice(LAYOUTS).optional().describe('How records lie in Redis; hash by default'),
  member: template.optional().describe('Template of the field or member, for hash-field and zset-member'),
  idPattern: z.string().optional().describe('A regular expression that a text id must match'),
  rows: choice(['list', 'count', 'any'])
    .optional()
    .describe('A key holds the list or the count of the rows that it names, or any rows, found by the ids in it'),
  at: z.string().min(1).optional().describe('The member of a document that holds the record, such as data.items'),
  ...rowSettings,
  related: relatedSchema.optional().describe('Rows of other tables that a record holds, by their Redis name'),
  truth: choice(['sql', 'redis']).optional().describe('The side that is right. Without it nothing is written'),
  coverage: choice(['partial', 'full']).optional().describe('Whether every row should have a key; partial by default'),
  timezone: z.string().optional().describe("IANA zone of times without an offset; the SQL server's by default"),
  nullAs: z.string('must be text; write "null" in quotes').optional().describe('Text stored for NULL'),
  encoding: encodingSchema.optional(),
  ttl: positiveDurationSchema.optional().describe('Expiry of keys that Keyrow creates'),
  counters: choice(['total', 'drain']).optional().describe('The fields are counters, with truth: redis'),
  onRestart: choice(ON_RESTART)
    .optional()
    .describe('What an engine does with a key that may have started again from zero; park by default'),
  sync: feedSchema.optional(),
});

export const mappingSchema = settings.superRefine((mapping, context) => {
  const layout = mapping.layout ?? 'hash';
  const reject = (setting: keyof typeof mapping, message: string) =>
    context.addIssue({ code: 'custom', path: [setting], message });

  if (sharesKey(layout) && !mapping.member) reject('member', `is required with layout: ${layout}`);
  if (!sharesKey(layout) && mapping.member) reject('member', 'needs layout: hash-field or zset-member');
  if (!mapping.table === !mapping.query)
    reject('table', mapping.table ? 'cannot be combined with query' : 'is missing');

  const { rows, value } = mapping;
  const isCollection = layout === 'list' || layout === 'set';
  const wholeList = !rows && mapping.related?.[WHOLE_VALUE];
  if (wholeList && (!wholeList.many || Object.keys(mapping.related ?? {}).length > 1 || layout === 'hash')) {
    reject('related', 'may name "." only as its one relation, with many: true and a layout that holds a list');
  }
  if (isCollection && !holdsList(mapping) && !wholeList) reject('rows', `must be list or any with layout: ${layout}`);
  if (rows && layout === 'hash' && !mapping.at) reject('layout', `is required with rows: ${rows}`);
  if (holdsList(mapping) && layout === 'zset-member') reject('layout', `cannot be zset-member with rows: ${rows}`);
  if (!rows && (layout === 'string' || layout === 'zset-member') && !value) {
    reject('value', `is required with layout: ${layout}`);
  }
  if (!rows && (layout === 'hash' || layout === 'json') && value) reject('value', `has no use with layout: ${layout}`);
  for (const misfit of rowMisfits(mapping, rows === 'list', 'rows: list')) reject(...misfit);
  for (const setting of ['value', 'fields', 'related'] as const) {
    if (rows === 'count' && mapping[setting]) reject(setting, 'cannot be combined with rows: count');
  }
  if (rows === 'any' && mapping.coverage === 'full') reject('coverage', 'cannot be full with rows: any');
  if (mapping.at && !rows && (layout === 'hash' || value)) reject('at', 'needs a document, as in layout: json');
  for (const setting of CACHE_SETTINGS) {
    if (mapping[setting] && mapping.truth === 'redis')
      reject(setting, 'describes a cache, so it takes only truth: sql');
  }
  if (mapping.where && mapping.truth === 'redis') reject('where', 'cannot be combined with truth: redis');
  if (mapping.counters && mapping.truth !== 'redis') reject('counters', 'needs truth: redis');
  if (mapping.onRestart && mapping.truth !== 'redis') reject('onRestart', 'needs truth: redis');
  if (mapping.onRestart === 'add' && layout === 'json') reject('onRestart', 'cannot be add with layout: json');
  const misfit = syncMisfit(mapping);
  if (misfit) reject('sync', misfit);
});

export type MappingSettings = z.infer<typeof mappingSchema>;

/** What a mapping's rows come from, for people to read. */
export const sourceName = ({ table }: Pick<MappingSettings, 'table'>): string => table ?? QUERY_NAME;

import { z } from 'zod';
import { positiveDurationSchema } from '../duration.ts';
import { forZod, type Message, msg, zodMsg } from '../messages/message.ts';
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

const template = z.string(zodMsg('settings.mustBeQuotedText')).min(1);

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
  nullAs: z.string(zodMsg('settings.mustQuoteNull')).optional().describe('Text stored for NULL'),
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
  const reject = (setting: keyof typeof mapping, message: Message) =>
    context.addIssue({ code: 'custom', path: [setting], message: forZod(message) });

  if (sharesKey(layout) && !mapping.member) reject('member', msg('settings.isRequiredWithLayout', { layout }));
  if (!sharesKey(layout) && mapping.member) reject('member', msg('settings.needsLayout'));
  if (!mapping.table === !mapping.query)
    reject('table', mapping.table ? msg('settings.notWithQuery') : msg('workspace.isMissing'));

  const { rows, value } = mapping;
  const isCollection = layout === 'list' || layout === 'set';
  const wholeList = !rows && mapping.related?.[WHOLE_VALUE];
  if (wholeList && (!wholeList.many || Object.keys(mapping.related ?? {}).length > 1 || layout === 'hash')) {
    reject('related', msg('settings.badWholeValueRelation'));
  }
  if (isCollection && !holdsList(mapping) && !wholeList) reject('rows', msg('settings.layoutNeedsList', { layout }));
  if (rows && layout === 'hash' && !mapping.at) reject('layout', msg('settings.isRequiredWithRows', { rows }));
  if (holdsList(mapping) && layout === 'zset-member') reject('layout', msg('settings.zsetMemberWithRows', { rows }));
  if (!rows && (layout === 'string' || layout === 'zset-member') && !value) {
    reject('value', msg('settings.isRequiredWithLayout', { layout }));
  }
  if (!rows && (layout === 'hash' || layout === 'json') && value)
    reject('value', msg('settings.unusedWithLayout', { layout }));
  for (const misfit of rowMisfits(mapping, rows === 'list', 'rows: list')) reject(...misfit);
  for (const setting of ['value', 'fields', 'related'] as const) {
    if (rows === 'count' && mapping[setting]) reject(setting, msg('settings.notWithCount'));
  }
  if (rows === 'any' && mapping.coverage === 'full') reject('coverage', msg('settings.fullWithRowsAny'));
  if (mapping.at && !rows && (layout === 'hash' || value)) reject('at', msg('settings.needsDocument'));
  for (const setting of CACHE_SETTINGS) {
    if (mapping[setting] && mapping.truth === 'redis') reject(setting, msg('settings.describesCache'));
  }
  if (mapping.where && mapping.truth === 'redis') reject('where', msg('settings.notWithTruthRedis'));
  if (mapping.counters && mapping.truth !== 'redis') reject('counters', msg('settings.needsTruthRedis'));
  if (mapping.onRestart && mapping.truth !== 'redis') reject('onRestart', msg('settings.needsTruthRedis'));
  if (mapping.onRestart === 'add' && layout === 'json') reject('onRestart', msg('settings.addWithJson'));
  const misfit = syncMisfit(mapping);
  if (misfit) reject('sync', misfit);
});

export type MappingSettings = z.infer<typeof mappingSchema>;

/** What a mapping's rows come from, for people to read. */
export const sourceName = ({ table }: Pick<MappingSettings, 'table'>): string => table ?? QUERY_NAME;

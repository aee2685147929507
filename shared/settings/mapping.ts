import { z } from 'zod';
import { positiveDurationSchema } from '../duration.ts';
import { choice } from './choice.ts';
import { encodingSchema } from './encoding.ts';
import { feedSchema, syncMisfit } from './feed.ts';

export const LAYOUTS = ['hash', 'json', 'string', 'hash-field', 'zset-member'] as const;
export type LayoutName = (typeof LAYOUTS)[number];
export type Side = 'redis' | 'sql';

/** Whether one key holds many records, each under a field or member. */
export const sharesKey = (layout: LayoutName | undefined): boolean =>
  layout === 'hash-field' || layout === 'zset-member';

const template = z.string('must be text; put it in quotes if it starts with {').min(1);

const settings = z.strictObject({
  table: z.string().min(1).describe('A table, or a view, which is never written'),
  key: template.describe('Key template, such as "product:{id}"'),
  layout: choice(LAYOUTS).optional().describe('How records lie in Redis; hash by default'),
  member: template.optional().describe('Template of the field or member, for hash-field and zset-member'),
  idPattern: z.string().optional().describe('A regular expression that a text id must match'),
  value: z.string().optional().describe('The one column held by a string, a score or a hash field'),
  fields: z.record(z.string(), z.string()).optional().describe('Redis name to column; every column by default'),
  ignore: z.array(z.string()).optional().describe('Columns or Redis names to leave out'),
  truth: choice(['sql', 'redis']).optional().describe('The side that is right. Without it nothing is written'),
  coverage: choice(['partial', 'full']).optional().describe('Whether every row should have a key; partial by default'),
  where: z.string().min(1).optional().describe('One SQL expression; other rows count as absent'),
  timezone: z.string().optional().describe("IANA zone of times without an offset; the SQL server's by default"),
  nullAs: z.string('must be text; write "null" in quotes').optional().describe('Text stored for NULL'),
  encoding: encodingSchema.optional(),
  ttl: positiveDurationSchema.optional().describe('Expiry of keys that Keyrow creates'),
  counters: choice(['total', 'drain']).optional().describe('The fields are counters, with truth: redis'),
  sync: feedSchema.optional(),
});

export const mappingSchema = settings.superRefine((mapping, context) => {
  const layout = mapping.layout ?? 'hash';
  const reject = (setting: keyof typeof mapping, message: string) =>
    context.addIssue({ code: 'custom', path: [setting], message });

  if (sharesKey(layout) && !mapping.member) reject('member', `is required with layout: ${layout}`);
  if (!sharesKey(layout) && mapping.member) reject('member', 'needs layout: hash-field or zset-member');
  if ((layout === 'string' || layout === 'zset-member') && !mapping.value) {
    reject('value', `is required with layout: ${layout}`);
  }
  if ((layout === 'hash' || layout === 'json') && mapping.value) reject('value', `has no use with layout: ${layout}`);
  if (mapping.value && mapping.fields) reject('fields', 'cannot be combined with value');
  if (mapping.where && mapping.truth === 'redis') reject('where', 'cannot be combined with truth: redis');
  if (mapping.counters && mapping.truth !== 'redis') reject('counters', 'needs truth: redis');
  const misfit = syncMisfit(mapping);
  if (misfit) reject('sync', misfit);
});

export type MappingSettings = z.infer<typeof mappingSchema>;

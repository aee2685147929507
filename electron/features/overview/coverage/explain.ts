import type { KeyFamily } from '../../../../shared/api/overview.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { hasWord, isNamedLock } from '../../../../shared/key-shape.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import type { Suggestions } from '../../../../shared/suggestions.ts';
import type { TableInfo } from '../../../../shared/tables.ts';
import { DecodeError } from '../../../model/codecs/codec.ts';
import { decode } from '../../../model/codecs/decode.ts';
import { decodeName } from '../../../model/mapping/name-encoding.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { listTables } from '../../../stores/sql/catalog.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

export interface Known {
  mappings: BoundMapping[];
  /** The mappings that cannot be used, and why. */
  broken: Map<string, Message>;
  /** What the search for mappings found, or why it failed. Absent without a database. */
  search?: Suggestions | { failure: Message };
}

/** What one key of a family shows of the others. */
interface Sample {
  type?: string;
  layout?: MappingSettings['layout'];
  undecodable?: Message;
}

const SAMPLED_BYTES = 65_536;

const BY_NAME: [isNamed: (pattern: string) => boolean, reason: Message][] = [
  [isNamedLock, msg('tools.namedLikeLocks')],
  [hasWord('sess|sessions?'), msg('tools.namedLikeSessions')],
  [hasWord('rl|rate.?limit(?:er|s)?|throttle'), msg('tools.namedLikeRateLimits')],
  [hasWord('queues?|bull|sidekiq|celery|resque|horizon'), msg('tools.namedLikeJobQueues')],
  [(pattern) => /\*:(?:idx|phantom)$/.test(pattern), msg('tools.namedLikeSpringIndexes')],
];

async function sample(redis: RedisStore, key: Bytes): Promise<Sample> {
  const [type, value] = await redis.batch<Bytes>([
    ['TYPE', key],
    ['GETRANGE', key, 0, SAMPLED_BYTES - 1],
  ]);
  if (typeof type !== 'string') return {};
  if (type === 'hash') return { type, layout: 'hash' };
  if (type === 'zset') return { type, layout: 'zset-member' };
  if (type !== 'string' || typeof value !== 'string') return { type };
  if (value.length === SAMPLED_BYTES) return { type, layout: 'json' };
  try {
    const { content } = decode(value);
    const isDocument = content.kind === 'bytes' ? /^\s*[[{]/.test(content.bytes) : content.value instanceof Object;
    return { type, layout: isDocument ? 'json' : 'string' };
  } catch (error) {
    if (error instanceof DecodeError) return { type, undecodable: error.wording };
    throw error;
  }
}

/** Whether a key has a template's fixed text, in order. It needs no table, so it works for a mapping that has none. */
function fitsTemplate(template: string, key: Bytes): boolean {
  const texts = utf8(template).split(/(?<!\{)\{[^{}]+\}/);
  const escaped = texts.map((text) => text.replace(/([{}])\1/g, '$1').replace(/\W/g, '\\$&'));
  return new RegExp(`^${escaped.join('.*')}$`, 's').test((decodeName(key)?.name ?? key).slice(0, 300));
}

function reasonFor(
  { pattern, example }: KeyFamily,
  { type, undecodable }: Sample,
  { mappings, search }: Known,
): Message {
  if (search === undefined) return msg('tools.noSqlConnection');
  const byName = BY_NAME.find(([isNamed]) => isNamed(pattern));
  if (byName) return byName[1];
  const stamped = mappings.find(({ mapping: { settings } }) => {
    return settings.sync?.feed === 'timestamps' && utf8(settings.sync.zset) === example;
  });
  if (stamped) return msg('tools.isTimestampSet', { mapping: stamped.mapping.name });
  if (type === 'stream') return msg('tools.streamsNotCompared');
  if (undecodable) return msg('tools.undecodableValues', { undecodable });
  const near = mappings.find(({ mapping }) => mapping.identity.fits(example));
  if (near) return msg('tools.fitKeyTemplate', { mapping: near.mapping.name });
  if ('failure' in search) return msg('tools.tableSearchFailed', { reason: search.failure });
  return search.complete ? msg('tools.noTableFound') : msg('tools.tableSearchCutShort');
}

const stem = (name: string) => name.toLowerCase().replace(/[^\p{L}]|(?:ies|y|e?s|e)$/gu, '');

/** The start of a mapping: the pattern as a template, and the table that it names, if it names one. */
function draftOf({ pattern, example }: KeyFamily, { layout }: Sample, tables: TableInfo[]): Partial<MappingSettings> {
  const words = (pattern.match(/[\p{L}_]*\p{L}/gu) ?? []).flatMap((word) => [word, ...word.split('_')]).map(stem);
  const table = words.map((word) => tables.find(({ name }) => stem(name) === word)).find(Boolean);
  const columns = table?.uniqueKeys[0] ?? [];
  const isWrapped = (decodeName(example)?.chain ?? 'text') !== 'text' && pattern !== '*';
  let next = 0;
  const key = pattern
    .slice(isWrapped && pattern.startsWith('*') ? 1 : 0)
    .replace(/[{}]/g, '$&$&')
    .replaceAll('*', () => `{${columns[next++] ?? (next > 1 ? `id${next}` : 'id')}}`);
  return { table: table?.name, key, layout };
}

/** Says of each family that has no mapping why not, and how to give it one. It reads one value of each. */
export async function explain(workspace: Workspace, families: KeyFamily[], known: Known): Promise<KeyFamily[]> {
  const { redis, sql, settings } = workspace;
  const tables = sql && (await listTables(sql));
  return Promise.all(
    families.map(async (family): Promise<KeyFamily> => {
      const { mapping, suggestion, example } = family;
      if (mapping !== undefined) return family;
      for (const [name, reason] of known.broken) {
        const template = settings.mappings[name]?.key;
        if (template && fitsTemplate(template, example)) return { ...family, reason, brokenMapping: name };
      }
      if (suggestion) return { ...family, reason: msg('tools.matchSuggestedMapping', { suggestion: suggestion.name }) };
      const sampled = await sample(redis, example);
      const draft = tables && sampled.type !== 'stream' ? draftOf(family, sampled, tables) : undefined;
      return { ...family, reason: reasonFor(family, sampled, known), draft };
    }),
  );
}

import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import type { Check } from '../../../../shared/engines.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { joined, type Message, msg } from '../../../../shared/messages/message.ts';
import { listRecords } from '../../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { FeedContext } from '../feed.ts';
import { evictionRisk } from '../redis-mark.ts';
import { NO_DELETES, presenceOf } from './timestamps-removals.ts';

/** Records to look at for an expiry. While it runs, the feed looks at every one that it reads. */
const SAMPLED_RECORDS = 2000;
const SAMPLED_PAGES = 200;

/** The record that a member names: by its key, its field or its bare id, plain or in the mapping's encoding. */
export function refOfMember({ mapping: { identity } }: BoundMapping, member: Bytes): RecordRef | undefined {
  const { onlyKey } = identity;
  const ref = identity.member ? onlyKey && { key: onlyKey, member } : { key: member };
  return ref && identity.idsOf(ref).length > 0 ? ref : identity.refNamed(member);
}

async function checkSet({
  workspace: { redis },
  bound,
  settings: { zset },
}: FeedContext<'timestamps'>): Promise<Check> {
  const title = msg('sync.sortedSetNamesMappingRecords', { zset });
  const type = await redis.call<Bytes>('TYPE', utf8(zset));
  if (type === 'none') return { title, status: 'warning', detail: msg('sync.noKeyYet', { zset }) };
  if (type !== 'zset') return { title, status: 'failed', detail: msg('sync.notSortedSet', { zset, type }) };
  const latest = await redis.call<Bytes[]>('ZREVRANGE', utf8(zset), 0, 99);
  const [example] = latest;
  if (example === undefined || latest.some((member) => refOfMember(bound, member))) return { title, status: 'passed' };
  const detail = msg('sync.membersNameNoRecords', { example: showBytes(example) });
  return { title, status: 'warning', detail };
}

async function sampledExpiry({ redis, layout, mapping }: BoundMapping): Promise<Message | undefined> {
  const { identity, settings } = mapping;
  let [records, pages] = [0, 0];
  for await (const listed of listRecords(redis, layout, identity)) {
    const refs = listed.refs.filter((ref) => identity.idsOf(ref).length > 0);
    const { expiry } = await presenceOf(redis, settings.layout, refs);
    records += refs.length;
    if (expiry || records >= SAMPLED_RECORDS || ++pages >= SAMPLED_PAGES) return expiry;
  }
  return undefined;
}

async function checkDeletes({ bound }: FeedContext<'timestamps'>): Promise<Check> {
  const title = msg('sync.recordsPersist');
  const { ttl } = bound.mapping.settings;
  const risk =
    (ttl && msg('sync.mappingHasTtl', { ttl })) ?? (await evictionRisk(bound.redis)) ?? (await sampledExpiry(bound));
  return risk ? { title, status: 'failed', detail: joined([risk, NO_DELETES]) } : { title, status: 'passed' };
}

export const checkTimestamps = async (context: FeedContext<'timestamps'>): Promise<Check[]> => [
  await checkSet(context),
  ...(context.settings.deletes ? [await checkDeletes(context)] : []),
];

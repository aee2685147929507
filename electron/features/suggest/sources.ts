import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { LayoutName } from '../../../shared/settings/mapping.ts';
import type { NameEncodings } from '../../model/mapping/identity.ts';
import { packItems } from '../../model/mapping/shapes/collection.ts';
import { pairsOf } from '../../model/mapping/shapes/hash.ts';
import type { Stored } from '../../model/mapping/shapes/shape.ts';
import type { Command, RedisStore } from '../../stores/redis/store.ts';
import { MAX_ITEMS } from './contents.ts';
import { type Family, familiesOf } from './families.ts';
import { NameSample, SAMPLE_SIZE } from './name-sample.ts';
import { inTurns, largestFirst } from './tally.ts';

/** How many records are enough to rule a table out. */
const PROBE_SIZE = 24;
const MAX_VALUE_BYTES = 256 * 1024;
const MEMBER_FAMILIES = 3;

export interface Sampled {
  ref: RecordRef;
  stored: Stored;
}

/** Records that lie alike in Redis. */
export interface Source {
  /** `string` stands for `json` too, until the values have been looked at. */
  layout: Exclude<LayoutName, 'json'>;
  key: Family;
  member?: Family;
  probe: Sampled[];
  sample(): Promise<Sampled[]>;
}

const READS: Record<string, (key: Bytes) => Command> = {
  string: (key) => ['GETRANGE', key, 0, MAX_VALUE_BYTES],
  hash: (key) => ['HSCAN', key, 0, 'COUNT', SAMPLE_SIZE],
  list: (key) => ['LRANGE', key, 0, MAX_ITEMS],
  set: (key) => ['SRANDMEMBER', key, MAX_ITEMS + 1],
  zset: (key) => ['ZSCAN', key, 0, 'COUNT', SAMPLE_SIZE],
};

/** Reads a bounded part of each key. Keys that are gone, forbidden or of another type are left out. */
async function readKeys(
  redis: RedisStore,
  keys: Bytes[],
  read: (key: Bytes) => Command,
): Promise<(Sampled & { whole: boolean })[]> {
  const replies = await redis.batch<Bytes | Bytes[] | [Bytes, Bytes[]]>(keys.map(read));
  return replies.flatMap((reply, at): (Sampled & { whole: boolean }) | [] => {
    if (reply instanceof Error || reply.length === 0) return [];
    const ref = { key: itemAt(keys, at) };
    if (!Array.isArray(reply)) return { ref, stored: reply, whole: reply.length <= MAX_VALUE_BYTES };
    const [cursor, pairs] = reply;
    if (Array.isArray(pairs)) return pairs.length > 0 ? { ref, stored: pairs, whole: cursor === '0' } : [];
    return { ref, stored: packItems(reply as Bytes[]), whole: reply.length <= MAX_ITEMS };
  });
}

export function encodingsOf({ key, member }: Source): NameEncodings {
  const of = (family?: Family) => ({ chain: family?.chain ?? 'text', like: family?.names[0]?.raw });
  return { key: of(key), member: of(member) };
}

function sharedSources(layout: Source['layout'], key: Family, collections: Sampled[]): Source[] {
  const entries = collections.map(({ ref, stored }) =>
    Array.from(pairsOf(stored), ([member, value]) => ({ ref: { ...ref, member }, stored: value })),
  );
  const records = inTurns(entries, 2 * SAMPLE_SIZE);
  const members = new NameSample('members');
  for (const { ref } of records) members.add(ref.member);
  const varying = familiesOf(members.shapes).filter((family) => family.pieces.includes(undefined));
  return varying.slice(0, MEMBER_FAMILIES).map((member) => {
    const names = new Set(member.names.map((name) => name.raw));
    const sample = records.filter(({ ref }) => names.has(ref.member)).slice(0, SAMPLE_SIZE);
    return { layout, key, member, probe: sample.slice(0, PROBE_SIZE), sample: async () => sample };
  });
}

/** The ways in which a family's keys could hold records. Streams hold none. */
export async function sourcesOf(redis: RedisStore, family: Family): Promise<Source[]> {
  const keys = family.names.map((name) => name.raw);
  const few = keys.slice(0, PROBE_SIZE);
  const types = await redis.batch<Bytes>(few.map((key) => ['TYPE', key]));
  const [[type] = ['']] = largestFirst(
    types.filter((each) => String(each) in READS),
    String,
  );
  const read = READS[type];
  if (!read) return [];
  const probed = await readKeys(redis, few, read);
  if (type === 'zset') return sharedSources('zset-member', family, probed);

  const wholes = (records: typeof probed) => records.filter((record) => record.whole);
  const own: Source = {
    layout: type as Source['layout'],
    key: family,
    probe: wholes(probed),
    sample: async () => wholes([...probed, ...(await readKeys(redis, keys.slice(PROBE_SIZE), read))]),
  };
  const sources = type === 'hash' ? [own, ...sharedSources('hash-field', family, probed)] : [own];
  return sources.filter((source) => source.probe.length > 0);
}

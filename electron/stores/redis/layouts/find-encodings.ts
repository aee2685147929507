import { type Bytes, joinBytes, utf8 } from '../../../../shared/bytes.ts';
import { firstItems } from '../../../../shared/pairs.ts';
import type { Identity, NameEncodings } from '../../../model/mapping/identity.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
import { decodeName, type NameEncoding } from '../../../model/mapping/name-encoding.ts';
import type { Template } from '../../../model/mapping/template.ts';
import type { RedisStore } from '../store.ts';
import type { Layout } from './layout.ts';
import { SCAN_COUNT } from './list-records.ts';

const QUICK_SCAN_CALLS = 20;
const GLIMPSED_KEYS = 20;

/** The encoding of names that fit the template. Plain ones win, so that a stray encoded name cannot hide them. */
function encodingAmong(names: Bytes[], template: Template, explicit: string | undefined): NameEncoding | undefined {
  const fitting = names.flatMap((like) => {
    const decoded = decodeName(like, explicit);
    return decoded && template.parse(decoded.name).length > 0 ? [{ chain: decoded.chain, like }] : [];
  });
  return fitting.find(({ chain }) => chain === 'text') ?? fitting[0];
}

async function keyEncoding(
  redis: RedisStore,
  { key, onlyKey }: Identity,
  explicit: string | undefined,
  quick: boolean,
  signal?: AbortSignal,
) {
  if (onlyKey !== undefined && !explicit && (await redis.call('EXISTS', onlyKey)) === '1')
    return { chain: 'text', like: onlyKey };
  // Java puts a header in front of the text; other encodings may change any of it.
  const match = explicit ? undefined : joinBytes(utf8('*'), key.glob);
  let calls = 0;
  for await (const keys of redis.scan({ match, count: SCAN_COUNT, signal })) {
    const found = encodingAmong(keys, key, explicit);
    if (found || (quick && ++calls === QUICK_SCAN_CALLS)) return found;
  }
  return undefined;
}

/**
 * How a mapping's keys and members are encoded: as its settings say, or as the first that are found show.
 * It looks through every key for one, since a wrong answer would hide them all, unless it must be `quick`.
 */
export async function findEncodings(
  redis: RedisStore,
  layout: Layout,
  { identity, settings }: Mapping,
  quick: boolean,
  signal?: AbortSignal,
): Promise<NameEncodings> {
  const { key: keyChain, field: memberChain } = settings.encoding ?? {};
  const key: NameEncoding = (await keyEncoding(redis, identity, keyChain, quick, signal)) ?? {
    chain: keyChain ?? 'text',
  };
  const unseen = { key, member: { chain: memberChain ?? 'text' } };
  if (!layout.memberScan || !identity.member || key.like === undefined) return unseen;
  const [reply] = await redis.batch<[Bytes, Bytes[]]>([[layout.memberScan, key.like, 0, 'COUNT', 50]]);
  const members = Array.isArray(reply) ? firstItems(reply[1]) : [];
  return { key, member: encodingAmong(members, identity.member, memberChain) ?? unseen.member };
}

/** Whether a few random keys include one that fits the template in another encoding than the mapping's. */
export async function glimpsesOtherEncoding(redis: RedisStore, { identity, settings }: Mapping): Promise<boolean> {
  const replies = await redis.batch<Bytes | null>(Array.from({ length: GLIMPSED_KEYS }, () => ['RANDOMKEY']));
  const keys = replies.filter((reply) => typeof reply === 'string');
  const found = encodingAmong(keys, identity.key, settings.encoding?.key);
  return found !== undefined && found.chain !== identity.encodings.key.chain;
}

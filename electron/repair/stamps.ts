import { type Bytes, utf8 } from '../../shared/bytes.ts';
import type { RecordRef } from '../../shared/findings.ts';
import type { Change } from '../history/change.ts';
import type { Identity } from '../mapping/identity.ts';
import type { RedisStore } from '../redis/store.ts';
import { usableMappings } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { touchedRecords } from './touched.ts';

const RECENT_ENTRIES = 9;

/** The ways in which a timestamp set may name a record, the most exact first. */
function namesOf(identity: Identity, ref: RecordRef): Bytes[] {
  const bareId = identity.idsOf(ref)[0]?.join(':') as Bytes;
  if (ref.member === undefined) return [ref.key, bareId];
  return identity.onlyKey === undefined ? [bareId] : [ref.member, bareId];
}

/** The present, by Redis's clock where it may be read, in the unit of `sample`: seconds, ms, or else µs. */
async function scoreNow(redis: RedisStore, key: Bytes, sample: number | undefined): Promise<number> {
  const clock = await (await redis.masterOf(key)).call<Bytes[]>('TIME').catch(() => undefined);
  const micros = clock ? Number(clock[0]) * 1e6 + Number(clock[1]) : Date.now() * 1000;
  return Math.floor(micros / (sample === undefined || sample >= 1e14 ? 1 : sample >= 1e11 ? 1e3 : 1e6));
}

/** Enters edits made by hand in the timestamp sets of their mappings, in each set's own unit and spelling, so that they are saved too. */
export async function stampEdits(workspace: Workspace, changes: Change[]): Promise<void> {
  const edits = changes.filter((change) => change.side === 'redis');
  const stamped = Object.entries(workspace.settings.mappings).filter(([, { sync }]) => sync?.feed === 'timestamps');
  if (edits.length === 0 || stamped.length === 0 || !workspace.sql) return;

  for (const bound of await usableMappings(
    workspace,
    stamped.map(([name]) => name),
  )) {
    const { identity, settings } = bound.mapping;
    const refs = touchedRecords(bound, edits);
    if (settings.sync?.feed !== 'timestamps' || refs.length === 0) continue;
    const key = utf8(settings.sync.zset);
    const recent = await bound.redis.call<Bytes[]>('ZREVRANGE', key, 0, RECENT_ENTRIES - 1, 'WITHSCORES');
    // The middle one, since the very top may be a stray score.
    const [member, score] = recent.slice(2 * Math.floor(recent.length / 4));
    const example = member === undefined ? undefined : identity.refNamed(member);
    const spelling = example && member !== undefined ? Math.max(0, namesOf(identity, example).indexOf(member)) : 0;
    const now = await scoreNow(bound.redis, key, score === undefined ? undefined : Number(score));
    await bound.redis.call('ZADD', key, ...refs.flatMap((ref) => [now, namesOf(identity, ref)[spelling] ?? ref.key]));
  }
}

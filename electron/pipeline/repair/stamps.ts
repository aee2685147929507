import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import type { Identity } from '../../model/mapping/identity.ts';
import { isRemoval } from '../../stores/redis/signed-removals.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { type BoundMapping, usableMappings } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Change, RedisChange } from '../history/change.ts';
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

/** In the unit and spelling of the set's `recent` entries. */
async function stamp({ redis, mapping: { identity } }: BoundMapping, key: Bytes, refs: RecordRef[], recent: Bytes[]) {
  // The middle one, since the very top may be a stray score.
  const [member, score] = recent.slice(2 * Math.floor(recent.length / 4));
  const example = member === undefined ? undefined : identity.refNamed(member);
  const spelling = example && member !== undefined ? Math.max(0, namesOf(identity, example).indexOf(member)) : 0;
  const now = await scoreNow(redis, key, score === undefined ? undefined : Number(score));
  await redis.call('ZADD', key, ...refs.flatMap((ref) => [now, namesOf(identity, ref)[spelling] ?? ref.key]));
}

/** Takes these records' entries out of the set, and gives each with its score. */
async function unstamp({ redis, mapping: { identity } }: BoundMapping, key: Bytes, refs: RecordRef[]) {
  const named = refs.flatMap((ref) => namesOf(identity, ref).map((member) => ({ ref, member })));
  const scores =
    named.length > 0 ? await redis.batch<Bytes | null>(named.map(({ member }) => ['ZSCORE', key, member])) : [];
  const entries = named.flatMap((entry, at) => {
    const score = scores[at];
    return typeof score === 'string' ? { ...entry, score } : [];
  });
  if (entries.length > 0) await redis.call('ZREM', key, ...entries.map(({ member }) => member));
  return entries;
}

/** Prepares one mapping's set for `edits`, and gives the function that completes it once some of them are made. */
async function prepareSet(bound: BoundMapping, key: Bytes, edits: RedisChange[]) {
  const { redis, layout } = bound;
  const recent = await redis.call<Bytes[]>('ZREVRANGE', key, 0, RECENT_ENTRIES - 1, 'WITHSCORES');
  const removing = edits.filter(({ forward }) => forward.writes.some(isRemoval));
  const taken = await unstamp(bound, key, touchedRecords(bound, removing));

  return async (made: RedisChange[]) => {
    const refs = touchedRecords(bound, made);
    const changed = new Set(refs.map(refId));
    const untouched = taken.filter(({ ref }) => !changed.has(refId(ref)));
    if (untouched.length > 0)
      await redis.call('ZADD', key, 'NX', ...untouched.flatMap(({ score, member }) => [score, member]));
    const found = refs.length > 0 ? await layout.read(redis, refs) : [];
    const present = refs.filter((_, at) => found[at] !== null);
    if (present.length > 0) await stamp(bound, key, present, recent);
  };
}

const editsAmong = (changes: Change[]) => changes.filter((change) => change.side === 'redis');

/**
 * To call before changes are made by hand. Its result enters those that were made in the timestamp sets of their mappings,
 * so that they are saved too. An entry whose record is gone deletes its row, so the entry of a record that Keyrow removes
 * goes first, and is not renewed.
 */
export async function prepareStamps(
  workspace: Workspace,
  changes: Change[],
): Promise<(made: Change[]) => Promise<void>> {
  const edits = editsAmong(changes);
  const { mappings } = workspace.settings;
  const stamped = Object.keys(mappings).filter((name) => mappings[name]?.sync?.feed === 'timestamps');
  const isNeeded = edits.length > 0 && stamped.length > 0 && workspace.sql;

  const completions: ((made: RedisChange[]) => Promise<void>)[] = [];
  for (const bound of isNeeded ? await usableMappings(workspace, stamped) : []) {
    const { sync } = bound.mapping.settings;
    if (sync?.feed !== 'timestamps' || touchedRecords(bound, edits).length === 0) continue;
    completions.push(await prepareSet(bound, utf8(sync.zset), edits));
  }
  return async (made) => {
    for (const complete of completions) await complete(editsAmong(made));
  };
}

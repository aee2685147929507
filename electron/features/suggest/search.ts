import { itemAt } from '../../../shared/batches.ts';
import type { Suggestions } from '../../../shared/suggestions.ts';
import { OWN_PREFIX } from '../../model/mapping/identity.ts';
import { Zone } from '../../model/mapping/zone.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { listTables } from '../../stores/sql/catalog.ts';
import { serverZone } from '../../stores/sql/server-facts.ts';
import type { MappingStores } from '../../workspace/mappings.ts';
import { type Candidate, candidatesFor } from './candidates.ts';
import { type Family, familiesOf, includes } from './families.ts';
import { findGroups } from './groups.ts';
import { NameSample } from './name-sample.ts';
import { draftOf, isCoveredBy, type Proposal, propose } from './proposal.ts';
import type { Context } from './row-sample.ts';
import { Schema } from './schema.ts';
import { type Source, sourcesOf } from './sources.ts';
import { mostly } from './tally.ts';
import { type Trial, tryOut } from './trial.ts';

/** A quick search stops at these times, but never before it has done this much: a slow link gets an answer too. */
const QUICK = { scanMs: 1500, leastKeys: 100_000, totalMs: 4000, leastSteps: 500 };
const SCAN_COUNT = 5000;
const TRIES_PER_TURN = 4;
const TURNS_BEFORE_GROUPS = 4;
const AT_ONCE = 3;
const BREADTH = { quick: 8, thorough: 40 };
/** With so much agreement, no other table needs to be tried. */
const CONVINCING = 0.85;

export interface Found extends Omit<Suggestions, 'suggestions'> {
  proposals: Proposal[];
}

interface Lead {
  family: Family;
  turns: number;
  /** Until they have been tried as lists and counts. */
  sources?: Source[];
  candidates?: Iterator<Candidate>;
  best?: Trial;
  found?: Proposal;
}

/** Spring Data Redis keeps a `:phantom` copy of each expiring hash, which agrees with the row but is not its record. */
const isBookkeeping = (key: string) => key.startsWith(OWN_PREFIX) || key.endsWith(':phantom');

async function sampleKeys(redis: RedisStore, isLate: (seen: number) => boolean, signal?: AbortSignal) {
  const sample = new NameSample('keys');
  let keysSeen = 0;
  for await (const keys of redis.scan({ count: SCAN_COUNT, signal })) {
    if (isLate(keysSeen)) return { sample, keysSeen, complete: false };
    for (const key of keys) if (!isBookkeeping(key)) sample.add(key);
    keysSeen += keys.length;
  }
  return { sample, keysSeen, complete: true };
}

const covers = ({ family, found }: Lead, other: Family): boolean =>
  found !== undefined &&
  includes(family, other) &&
  mostly(other.names.slice(0, 10), ({ raw }) => found.identity.idsOfKey(raw).length > 0);

/** Spring's sets `product` and `product:name:Lamp` follow its hashes, not the rows, and are repaired with them. */
const isSpringIndexOf = (hashes: Proposal, { settings: { key, layout } }: Proposal): boolean =>
  hashes.isSpringHash && layout === 'set' && `${key}:`.startsWith(hashes.settings.key.replace(/\{.*/, ''));

/** Tries the best table again on the full sample, which also refutes a lucky probe. */
async function conclude(lead: Lead, side: Context): Promise<void> {
  const candidate = lead.best?.candidate;
  lead.best = undefined;
  const trial = candidate && (await tryOut(candidate, await candidate.source.sample(), side));
  const context = { ...side };
  if (trial) lead.found = await propose(context, await draftOf(context, trial));
}

async function tryGroups(lead: Lead, side: Context): Promise<void> {
  for (const source of lead.sources?.splice(0) ?? []) {
    const context = { ...side };
    const draft = lead.found ? undefined : await findGroups(context, source);
    if (draft) lead.found = await propose(context, draft);
  }
}

/** Resolves to whether the lead has more tables to try. */
async function takeTurn(lead: Lead, candidates: Iterator<Candidate>, side: Context): Promise<boolean> {
  for (let tries = 0; tries < TRIES_PER_TURN; tries++) {
    const next = candidates.next();
    const trial = next.done ? undefined : await tryOut(next.value, next.value.source.probe, side);
    if (trial && trial.equal > (lead.best?.equal ?? 0)) lead.best = trial;
    if (next.done || (lead.best?.agreement ?? 0) >= CONVINCING) await conclude(lead, side);
    if (next.done || lead.found) return false;
  }
  return true;
}

/**
 * Finds the mappings that the data supports. It only reads. Families of keys take turns at a few tables each, the
 * likeliest first, so one that mirrors no table cannot use up the time of the others.
 */
export async function searchMappings(
  { redis, sql }: MappingStores,
  { thorough = false, signal }: { thorough?: boolean; signal?: AbortSignal } = {},
): Promise<Found> {
  const start = performance.now();
  const isPast = (ms: number) => !thorough && performance.now() - start > ms;
  const [keys, allTables, foreignKeys, indexed, zone] = await Promise.all([
    sampleKeys(redis, (seen) => seen >= QUICK.leastKeys && isPast(QUICK.scanMs), signal),
    listTables(sql),
    sql.catalog.foreignKeys(),
    sql.catalog.indexedColumns(),
    serverZone(sql),
  ]);
  const schema = new Schema(allTables, foreignKeys, indexed);
  const home = new Zone(zone);
  const side = { sql, schema, serverZone: home, zone: home, breadth: BREADTH[thorough ? 'thorough' : 'quick'], signal };
  const tables = schema.tables.filter(({ table }) => table.uniqueKeys.length > 0);
  const leads: Lead[] = tables.length > 0 ? familiesOf(keys.sample.shapes).map((family) => ({ family, turns: 0 })) : [];

  const queue = [...leads];
  const settled: Lead[] = [];
  let [next, steps, cutShort] = [0, 0, false];
  const work = async () => {
    while (next < queue.length) {
      signal?.throwIfAborted();
      const lead = itemAt(queue, next++);
      if (settled.some((other) => covers(other, lead.family))) continue;
      cutShort = steps++ >= QUICK.leastSteps && isPast(QUICK.totalMs);
      if (cutShort) return;
      lead.sources ??= await sourcesOf(redis, lead.family);
      lead.candidates ??= candidatesFor([...lead.sources], tables);
      const hasMore = await takeTurn(lead, lead.candidates, side);
      // The likeliest rows come first, then lists and counts, and only then the other tables.
      if (!lead.best && (!hasMore || ++lead.turns === TURNS_BEFORE_GROUPS)) await tryGroups(lead, side);
      if (lead.found) settled.push(lead);
      else if (hasMore) queue.push(lead);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  for (const lead of leads) await conclude(lead, side);

  // Families overlap, so the same keys may have been found twice. The larger family stands.
  const proposals: Proposal[] = [];
  for (const { found } of leads) {
    if (found && !proposals.some(({ identity }) => isCoveredBy(identity, found))) proposals.push(found);
  }
  return {
    proposals: proposals.filter((proposal) => !proposals.some((other) => isSpringIndexOf(other, proposal))),
    keysSeen: keys.keysSeen,
    tables: tables.length,
    complete: keys.complete && !cutShort,
  };
}

import type { Action } from '../../../shared/changes.ts';
import type { Hold } from '../../../shared/engines.ts';
import { refId } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { massRemoval } from '../../pipeline/repair/rules.ts';
import type { DriftCandidate, Inspection } from './destination.ts';
import { digestOf } from './state-store.ts';

/** Why an engine cannot be sure that Redis is newer than the rows. */
export type RedisUncertainty = 'firstPass' | 'restarted' | 'flushed' | 'forgot' | 'copied';

export interface PassContext {
  settings: MappingSettings;
  doubt?: RedisUncertainty;
  truncated?: boolean;
}

/** A person's consent to a pass that would be held. It serves one pass. */
export interface Release {
  cause: Hold['cause'] | 'any';
  /** The stakes that its preview showed. Without them it covers whatever the pass finds. */
  shown?: ReadonlySet<string>;
}

/**
 * Names what writing a suspect would replace or remove, if anything. It changes whenever that data does, and when a
 * number that would have grown would now shrink, since its count may have started again.
 */
export function stakeOf(
  { ref, change, orphan }: DriftCandidate,
  { truth, counters }: MappingSettings,
): string | undefined {
  if (truth === 'sql') return orphan ? refId(ref) : undefined;
  if (!change || (change.action === 'insert' && counters !== 'drain')) return undefined;
  return digestOf(
    refId(ref),
    change.action,
    change.fields.map(({ name, before, after }) => [name, before, Math.abs(Number(after)) < Math.abs(Number(before))]),
  );
}

/** What a pass would do, added up. */
export class PassTotals {
  records = 0;
  inRedis = 0;
  orphans = 0;
  readonly counts: Partial<Record<Action, number>> = {};

  add({ records, inRedis, suspects }: Inspection): void {
    this.records += records;
    this.inRedis += inRedis;
    for (const { change, orphan } of suspects) {
      if (change) this.counts[change.action] = (this.counts[change.action] ?? 0) + 1;
      if (orphan) this.orphans++;
    }
  }
}

const DOUBTS: Record<RedisUncertainty, Message> = {
  firstPass: msg('sync.newSettings'),
  restarted: msg('sync.redisRestarted'),
  flushed: msg('sync.flushedOrSwapped'),
  copied: msg('sync.mappingLastSavedWithoutDraining'),
  forgot: msg('sync.expiriesOverflowed'),
};

/** Whether a pass must look at everything before it writes anything. */
export function mayHold({ settings, doubt, truncated }: PassContext): boolean {
  if (settings.truth === 'sql') return !truncated;
  if (settings.counters)
    return settings.counters === 'drain' && doubt !== undefined && doubt !== 'flushed' && doubt !== 'forgot';
  return doubt !== undefined;
}

/** Why a pass with this tally must wait for a person, if it must. */
export function holdFor(tally: PassTotals, passContext: PassContext): Hold | undefined {
  if (!mayHold(passContext)) return undefined;
  const { settings, doubt } = passContext;
  const { insert = 0, update = 0, delete: deletes = 0 } = tally.counts;

  if (settings.truth === 'sql') {
    const reason = massRemoval('redis', tally.orphans, tally.inRedis);
    return reason === undefined ? undefined : { cause: 'massRemoval', count: tally.orphans, reason };
  }
  if (!doubt) return undefined;
  if (settings.counters) {
    const count = insert + update;
    const reason = msg('sync.amountsMayBeSaved', { doubts: DOUBTS[doubt], records: msg('common.records', { count }) });
    return count > 0 ? { cause: 'recount', count, reason } : undefined;
  }
  if (update + deletes === 0) return undefined;
  const overwriting = msg('sync.overwriteRows', { rows: msg('common.rows', { count: update }) });
  const deleting = msg('sync.deleteRows', { rows: msg('common.rows', { count: deletes }) });
  const harm =
    update && deletes ? msg('common.and', { first: overwriting, second: deleting }) : update ? overwriting : deleting;
  return {
    cause: doubt === 'firstPass' ? 'firstPass' : 'redisReset',
    count: update + deletes,
    reason: msg('sync.goingOnWould', { doubts: DOUBTS[doubt], harm }),
  };
}

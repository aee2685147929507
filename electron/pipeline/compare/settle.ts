import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import { showValue } from '../../model/mapping/held.ts';
import type { RelatedDifference } from '../../model/mapping/related-comparison.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { compareRecords } from './compare-records.ts';
import { type Comparison, verdict } from './comparison.ts';
import { LEAST_IN_FLIGHT, overlapped } from './overlap.ts';
import { type Compared, scanRecords, scanRefs } from './scan.ts';

export const DEFAULT_SETTLE_MS = 1000;
/** Beyond this many, the pass waits for suspects to come due, which bounds memory when everything differs. */
const MAX_SUSPECTS = 100_000;
/** A re-check stalls the pass however few its suspects are, so they gather for this many times as long as the last took. */
const GATHERING = 25;
const MOST_GATHERING_MS = 1000;

export interface Settled extends Compared {
  /** Suspects among `comparisons` that proved equal when read again. */
  settled: number;
}

export interface DriftOptions {
  /** Without them, the whole mapping. */
  refs?: RecordRef[];
  settleMs?: number;
  signal?: AbortSignal;
  /** Called once every record has been read, when only the suspects are left. */
  onRead?(): void;
}

/** What is remembered of a first look. */
interface FirstRead {
  ref: RecordRef;
  status: Comparison['status'];
  evidence: string[];
}

const LONGEST_KEPT = 100;

/** Many suspects wait at once, so of a long value only a digest is kept. */
const kept = (...parts: (string | null | undefined | false)[]): string =>
  JSON.stringify(parts.map((part) => (part && part.length > LONGEST_KEPT ? [hash('sha256', part, 'base64')] : part)));

/** One differing field as it stood on both sides. */
const evidenceOf = ({ opened, row }: Comparison, binding: Binding): string => {
  const slot = opened?.slots.get(binding);
  return kept(binding.column.name, !!slot && showValue(slot.held.value), row?.[binding.position]);
};

const relatedEvidence = ({ field, problem, redis, sql }: RelatedDifference): string => kept(field, problem, redis, sql);

const isMissing = ({ mapping }: BoundMapping, { status }: Comparison) =>
  status === 'absent' || (status === 'onlySql' && mapping.settings.coverage !== 'full');

/** Drift is what stood still: a differing field, or an absence, that is unchanged on both sides. */
function secondLook(bound: BoundMapping, suspect: FirstRead, now: Comparison): Comparison {
  if (isMissing(bound, now)) return { ...now, status: 'equal' };
  if (now.status === 'equal' || now.status === 'skipped') return now;
  if (now.status !== suspect.status) return { ...now, status: 'unsettled' };
  if (now.status !== 'different') return now;
  const differences = now.differences.filter((binding) => suspect.evidence.includes(evidenceOf(now, binding)));
  const related = now.related?.filter((difference) => suspect.evidence.includes(relatedEvidence(difference)));
  const stoodStill = differences.length > 0 || related?.length || (now.opened?.isNull && suspect.evidence.length === 0);
  return stoodStill ? { ...now, differences, related } : { ...now, status: 'unsettled' };
}

/**
 * Compares a mapping. A record that differs is read again after the settle time, while the pass goes on, so a cache that
 * merely lags is not reported. Every comparison yielded has a finding's status, or is `skipped` or `absent`.
 */
export async function* findDrift(
  bound: BoundMapping,
  { refs, settleMs = DEFAULT_SETTLE_MS, signal, onRead }: DriftOptions = {},
): AsyncGenerator<Settled> {
  const waiting: { due: number; suspects: FirstRead[] }[] = [];
  let suspectCount = 0;
  let progress = 0;
  let gatherUntil = 0;

  async function lookAgain(suspects: FirstRead[]): Promise<Comparison[]> {
    const refs = suspects.map(({ ref }) => ref);
    const reread = await compareRecords(bound, refs, { signal });
    return suspects.map((suspect, index) => secondLook(bound, suspect, itemAt(reread, index)));
  }

  async function* recheck(mustWait: () => boolean): AsyncGenerator<Settled> {
    for (let [next] = waiting; next; [next] = waiting) {
      if (Math.max(next.due, gatherUntil) > performance.now() && !mustWait()) return;
      await sleep(Math.max(0, Math.ceil(next.due - performance.now())), undefined, { signal });
      const now = Math.max(performance.now(), next.due);
      const stillWaiting = waiting.findIndex(({ due }) => due > now);
      const due = waiting
        .splice(0, stillWaiting === -1 ? waiting.length : stillWaiting)
        .flatMap((group) => group.suspects);
      suspectCount -= due.length;
      for await (const comparisons of overlapped(bound.batchSize.split(due), () => LEAST_IN_FLIGHT, lookAgain)) {
        signal?.throwIfAborted();
        yield { comparisons, progress, settled: comparisons.filter(({ status }) => status === 'equal').length };
      }
      gatherUntil = performance.now() + Math.min(MOST_GATHERING_MS, (performance.now() - now) * GATHERING);
    }
  }

  const rows = bound.mapping.settings.coverage === 'full' || 'ifFaster';
  const firstLook = { signal, ttls: 'none', isFirstLook: true } as const;
  for await (const batch of refs
    ? scanRefs(bound, refs, firstLook)
    : scanRecords(bound, { ...firstLook, rows, keys: true })) {
    progress = batch.progress;
    const comparisons: Comparison[] = [];
    const suspects: FirstRead[] = [];
    for (const comparison of batch.comparisons) {
      const { ref, status, differences, related } = comparison;
      if (status === 'equal' || status === 'skipped') comparisons.push(comparison);
      else if (isMissing(bound, comparison)) comparisons.push(verdict(ref, 'absent'));
      else {
        const evidence = differences.map((binding) => evidenceOf(comparison, binding));
        suspects.push({ ref, status, evidence: evidence.concat(related?.map(relatedEvidence) ?? []) });
      }
    }
    if (suspects.length > 0) waiting.push({ due: performance.now() + settleMs, suspects });
    suspectCount += suspects.length;
    yield { comparisons, progress, settled: 0 };
    yield* recheck(() => suspectCount > MAX_SUSPECTS);
  }
  onRead?.();
  yield* recheck(() => true);
}

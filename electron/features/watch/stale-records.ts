import { hash } from 'node:crypto';
import { type Cause, type RecordRef, refId } from '../../../shared/findings.ts';
import type { Verdict } from '../../../shared/watch.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import { showSlot } from '../../model/mapping/shown.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';

const MOST_UNEXPLAINED = 100_000;
const MOST_VERDICTS = 20_000;

export interface Stale {
  ref: RecordRef;
  /** How it differed: see `marksOf`. */
  marks: string[];
  /** When it was read. */
  at: number;
  /** Absent if it was found stale rather than seen to become so. */
  verdict?: Verdict;
}

export const markOf = ({ opened }: Comparison, binding: Binding): string =>
  hash('sha1', JSON.stringify([binding.column.name, showSlot(opened?.slots.get(binding)) ?? 0]), 'base64');

/** One mark for each field that differs, with its value in Redis; or else the status. */
export const marksOf = (comparison: Comparison): string[] =>
  comparison.status === 'different'
    ? [
        ...comparison.differences.map((binding) => markOf(comparison, binding)),
        ...(comparison.related ?? []).map(({ field, problem, redis }) =>
          hash('sha1', JSON.stringify([field, problem, redis]), 'base64'),
        ),
      ]
    : [comparison.status];

/** Whether a record differs in no way that it did not before. */
export const isUnchanged = (stale: Stale, comparison: Comparison): boolean =>
  marksOf(comparison).every((mark) => stale.marks.includes(mark));

/** The records of one mapping that are known to be stale. The verdicts outlast the watch that gave them. */
export class StaleRecords {
  readonly unexplained = new Map<string, Stale>();
  readonly explained = new Map<string, Stale>();
  /** When a verdict was last dropped for want of room. */
  forgottenAt = -Infinity;

  get(ref: RecordRef): Stale | undefined {
    const id = refId(ref);
    return this.explained.get(id) ?? this.unexplained.get(id);
  }

  causeOf(comparison: Comparison): Cause | undefined {
    const stale = this.explained.size > 0 ? this.explained.get(refId(comparison.ref)) : undefined;
    return stale && isUnchanged(stale, comparison) ? stale.verdict?.cause : undefined;
  }

  /** False if there is no room for it. */
  add(stale: Stale): boolean {
    this.delete(stale.ref);
    if (!stale.verdict && this.unexplained.size >= MOST_UNEXPLAINED) return false;
    (stale.verdict ? this.explained : this.unexplained).set(refId(stale.ref), stale);
    if (this.explained.size > MOST_VERDICTS) {
      const [oldest = ''] = this.explained.keys();
      this.explained.delete(oldest);
      this.forgottenAt = stale.at;
    }
    return true;
  }

  delete(ref: RecordRef): void {
    const id = refId(ref);
    this.explained.delete(id);
    this.unexplained.delete(id);
  }

  *[Symbol.iterator](): Generator<Stale> {
    yield* this.explained.values();
    yield* this.unexplained.values();
  }
}

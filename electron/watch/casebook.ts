import { type RecordRef, refId } from '../../shared/findings.ts';
import { sharesKey } from '../../shared/settings/mapping.ts';
import type { Explanation, Verdict } from '../../shared/watch.ts';
import type { Comparison } from '../compare/comparison.ts';
import { RefSet } from '../compare/ref-set.ts';
import { scanRecords } from '../compare/scan.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { preciseNow } from '../sources/precise-now.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import type { Coverage } from './coverage.ts';
import { effectOf } from './key-effects.ts';
import { isUnchanged, markOf, marksOf, type Stale, type StaleRecords } from './stale-records.ts';
import { timelineOf } from './timeline.ts';
import { type Trail, Trails } from './trails.ts';
import type { Case } from './verdict/case.ts';
import { judge } from './verdict/judge.ts';
import { looksLikeRow } from './verdict/look-alike.ts';
import { ageOfValue, contradictsLog, hasOtherAim } from './verdict/values.ts';

interface LookTimes {
  /** Nothing was read before this. */
  readAt: number;
  /** A difference was there by this time, so that later events did not cause it. */
  staleBy: number;
}

type Drifted = Comparison & { status: Case['status'] };

export const hasDrifted = ({ settings }: Mapping, comparison: Comparison): comparison is Drifted =>
  ['different', 'onlyRedis', 'unreadable'].includes(comparison.status) ||
  (comparison.status === 'onlySql' && settings.coverage === 'full');

const upTo = (trail: Trail, time: number): Trail => ({
  ...trail,
  keys: trail.keys.filter(({ earliest }) => earliest <= time),
  rows: trail.rows.filter(({ earliest }) => earliest <= time),
});

/** What one watch knows of a mapping's records: their trails, and how they stood when they were last read. */
export class Casebook {
  readonly trails = new Trails();
  readonly #stale: StaleRecords;
  readonly #coverage: Coverage;
  /** Once every record has been read: when that began, and which keys existed. */
  #survey: { at: number; present: RefSet } | undefined;

  constructor(stale: StaleRecords, coverage: Coverage) {
    this.#stale = stale;
    this.#coverage = coverage;
  }

  /** Reads every record once, so that what was stale already is not blamed on the next write to it. */
  async survey(bound: BoundMapping, signal: AbortSignal): Promise<void> {
    const { mapping } = bound;
    const [at, present] = [preciseNow(), new RefSet()];
    const rows = mapping.settings.coverage === 'full';
    let whole = true;
    for await (const { comparisons } of scanRecords(bound, { rows, keys: true, signal })) {
      for (const comparison of comparisons) {
        const { ref, stored } = comparison;
        if (stored !== null && ref.member === undefined) present.add(ref);
        const known = this.#stale.get(ref);
        if (known && known.at > at) continue;
        if (!hasDrifted(mapping, comparison)) this.#stale.delete(ref);
        else if (!known || !isUnchanged(known, comparison)) {
          whole = this.#stale.add({ ref, marks: marksOf(comparison), at }) && whole;
        }
      }
    }
    if (whole) this.#survey = { at, present };
  }

  /** Takes in a settled comparison. Returns its verdict if that is news. */
  conclude(mapping: Mapping, comparison: Comparison, { readAt, staleBy }: LookTimes): Verdict | undefined {
    const { ref, status, stored } = comparison;
    if (status === 'unsettled') return undefined;
    if (!hasDrifted(mapping, comparison)) {
      this.#stale.delete(ref);
      const trail = this.trails.find(refId(ref));
      if (trail) trail.agreedAt = readAt;
      if (trail && stored !== null) trail.matchedAt = readAt;
      return undefined;
    }
    const trail = upTo(this.#trailOf(ref), staleBy);
    const earlier = this.#stale.get(ref);
    const remade = (stale: Stale) =>
      ref.member === undefined && trail.keys.some(({ event, at }) => at > stale.at && effectOf(event) === 'removal');
    if (earlier && isUnchanged(earlier, comparison) && !remade(earlier)) {
      // Writes that left the difference as it was did not cause it.
      const differs = (name: string) => comparison.differences.some(({ column }) => column.name === name);
      const rowMoved = trail.rows.some(
        ({ at, kind, changes }) =>
          at > earlier.at && (kind !== 'update' || changes.some(({ column }) => differs(column))),
      );
      if (earlier.verdict && !(rowMoved && earlier.verdict.cause === 'unknown')) return undefined;
      if (!rowMoved && ref.member !== undefined) return undefined;
    }
    const { decisive, ...ruling } = judge(this.#caseOf(mapping, comparison, trail, earlier));
    const verdict = { ...ruling, since: decisive?.at, timeline: timelineOf(mapping, trail, comparison, decisive) };
    this.#stale.add({ ref, marks: marksOf(comparison), at: staleBy, verdict });
    return earlier?.verdict?.cause === verdict.cause && !remade(earlier) ? undefined : verdict;
  }

  explain(mapping: Mapping, ref: RecordRef): Explanation {
    const stale = this.#stale.get(ref);
    const judged = stale?.verdict?.timeline ?? [];
    const judgedUpTo = judged.at(-1)?.at ?? 0;
    const later = timelineOf(mapping, this.#trailOf(ref)).filter(({ at }) => at > judgedUpTo);
    return { verdict: stale?.verdict, staleBefore: !!stale && !stale.verdict, timeline: [...judged, ...later] };
  }

  #trailOf(ref: RecordRef): Trail {
    const own = this.trails.of(refId(ref));
    if (ref.member === undefined) return own;
    const { keys, forgotten } = this.trails.of(ref.key);
    return { ...own, keys, forgotten: { redis: forgotten.redis, sql: own.forgotten.sql } };
  }

  #caseOf(mapping: Mapping, comparison: Drifted, trail: Trail, earlier: Stale | undefined): Case {
    const { ref, status, differences, opened } = comparison;
    const { keys, rows, forgotten } = trail;
    const fresh = differences.filter((binding) => !earlier?.marks.includes(markOf(comparison, binding)));
    const held = [...(opened?.slots.keys() ?? [])].filter(({ isId }) => !isId);
    const bindings = status === 'onlyRedis' ? held : fresh.length > 0 ? fresh : differences;

    const surveyedAt = this.#stale.forgottenAt < (this.#survey?.at ?? 0) ? this.#survey?.at : undefined;
    const lastRead = earlier?.at ?? trail.agreedAt ?? surveyedAt;
    const agreedAt = earlier && isUnchanged(earlier, comparison) ? undefined : lastRead;
    const unheard = {
      redis: Math.max(this.#coverage.unheard('redis'), forgotten.redis),
      sql: contradictsLog(comparison, bindings, rows)
        ? Infinity
        : Math.max(this.#coverage.unheard('sql'), forgotten.sql),
    };
    return {
      ...{ status, keys, rows, unheard, agreedAt, matchedAt: trail.matchedAt },
      truth: mapping.settings.truth,
      sharedKey: sharesKey(mapping.settings.layout),
      columns: bindings.map(({ column }) => column.name),
      value: ageOfValue(mapping, comparison, bindings, rows, agreedAt !== undefined && agreedAt >= unheard.sql),
      lookAlike: looksLikeRow(comparison, bindings),
      incomplete: status === 'different' && bindings.some((binding) => !opened?.slots.has(binding)),
      countable: bindings.some(({ kind }) => kind === 'integer'),
      otherAim: hasOtherAim(comparison, rows),
      absentAtFirst: ref.member === undefined && this.#survey && !this.#survey.present.has(ref),
    };
  }
}

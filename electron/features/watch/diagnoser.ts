import { type RecordRef, refId } from '../../../shared/findings.ts';
import { sharesKey } from '../../../shared/settings/mapping.ts';
import type { Explanation, Verdict } from '../../../shared/watch.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { RefSet } from '../../pipeline/compare/ref-set.ts';
import { scanRecords } from '../../pipeline/compare/scan.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { effectOf } from './key-effects.ts';
import type { OutageLog } from './outage-log.ts';
import { type EventLog, RecentEvents, type RowStep } from './recent-events.ts';
import { isUnchanged, markOf, marksOf, type Stale, type StaleRecords } from './stale-records.ts';
import { timelineOf } from './timeline.ts';
import type { Evidence } from './verdict/evidence.ts';
import { judge } from './verdict/judge.ts';
import { ageOfValue, contradictsLog, hasOtherAim, looksLikeRow } from './verdict/values.ts';

/** The changes that may have left a record's related rows different, and whether Redis holds what they replaced. */
function relatedChanges(mapping: Mapping, { differences, related = [], opened }: Comparison, rows: RowStep[]) {
  const flattened = differences.flatMap((binding) => {
    const table = binding.source?.relations.at(-1)?.bindings.table.name;
    return table === undefined ? [] : { table, binding, slot: opened?.slots.get(binding), field: '' };
  });
  const found = [...flattened, ...related].map(({ table, binding, slot, field }) => {
    const ofTable = rows.filter((step) => step.related?.table === table);
    const regrouping = rows.filter(({ regroups }) => regroups?.includes(table));
    const ofItem = ofTable.filter((step) => field.includes(`[${step.related?.row}]`));
    if (!binding) {
      const moves = ofItem.filter((step) => regrouping.includes(step));
      return {
        steps: moves.length > 0 ? moves : regrouping.length > 0 ? regrouping : ofTable,
        isOld: moves.length > 0,
      };
    }
    const changeIn = ({ changes }: RowStep) =>
      changes.find(({ column }) => [column, `${table}.${column}`].includes(binding.column.name));
    const direct = (ofItem.length > 0 ? ofItem : ofTable).filter((step) => step.kind === 'update' && changeIn(step));
    const replacing = direct.filter((step) => {
      const before = changeIn(step)?.before;
      return before && mapping.match(binding, slot, before.cell);
    });
    return replacing.length > 0 ? { steps: direct, isOld: true } : { steps: [...direct, ...regrouping], isOld: false };
  });
  const value: Evidence['value'] = found.some(({ isOld }) => isOld) ? 'old' : 'unsure';
  return { causes: found.flatMap(({ steps }) => steps), value };
}

interface ReadTimes {
  /** Nothing was read before this. */
  readAt: number;
  /** A difference was there by this time, so that later events did not cause it. */
  staleBy: number;
}

type Drifted = Comparison & { status: Evidence['status'] };

export const hasDrifted = ({ settings }: Mapping, comparison: Comparison): comparison is Drifted =>
  ['different', 'onlyRedis', 'unreadable'].includes(comparison.status) ||
  (comparison.status === 'onlySql' && settings.coverage === 'full');

const upTo = (log: EventLog, time: number): EventLog => ({
  ...log,
  keys: log.keys.filter(({ earliest }) => earliest <= time),
  rows: log.rows.filter(({ earliest }) => earliest <= time),
});

/** What one watch knows of a mapping's records: their logs, and how they stood when they were last read. */
export class Diagnoser {
  readonly logs = new RecentEvents();
  readonly #stale: StaleRecords;
  readonly #outages: OutageLog;
  /** Once every record has been read: when that began, and which keys existed. */
  #survey: { at: number; present: RefSet } | undefined;

  constructor(stale: StaleRecords, coverage: OutageLog) {
    this.#stale = stale;
    this.#outages = coverage;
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
  conclude(mapping: Mapping, comparison: Comparison, { readAt, staleBy }: ReadTimes): Verdict | undefined {
    const { ref, status, stored } = comparison;
    if (status === 'unsettled') return undefined;
    if (!hasDrifted(mapping, comparison)) {
      this.#stale.delete(ref);
      const log = this.logs.find(refId(ref));
      if (log) log.agreedAt = readAt;
      if (log && stored !== null) log.matchedAt = readAt;
      return undefined;
    }
    const log = upTo(this.#logOf(ref), staleBy);
    const earlier = this.#stale.get(ref);
    const remade = (stale: Stale) =>
      ref.member === undefined && log.keys.some(({ event, at }) => at > stale.at && effectOf(event) === 'removal');
    if (earlier && isUnchanged(earlier, comparison) && !remade(earlier)) {
      // Writes that left the difference as it was did not cause it.
      const differs = (name: string) => comparison.differences.some(({ column }) => column.name === name);
      const rowMoved = log.rows.some(
        ({ at, kind, changes }) =>
          at > earlier.at && (kind !== 'update' || changes.some(({ column }) => differs(column))),
      );
      if (earlier.verdict && !(rowMoved && earlier.verdict.cause === 'unknown')) return undefined;
      if (!rowMoved && ref.member !== undefined) return undefined;
    }
    const { decisive, ...diagnosis } = judge(this.#evidenceOf(mapping, comparison, log, earlier));
    const verdict = { ...diagnosis, since: decisive?.at, timeline: timelineOf(mapping, log, comparison, decisive) };
    this.#stale.add({ ref, marks: marksOf(comparison), at: staleBy, verdict });
    return earlier?.verdict?.cause === verdict.cause && !remade(earlier) ? undefined : verdict;
  }

  explain(mapping: Mapping, ref: RecordRef): Explanation {
    const stale = this.#stale.get(ref);
    const judged = stale?.verdict?.timeline ?? [];
    const judgedUpTo = judged.at(-1)?.at ?? 0;
    const later = timelineOf(mapping, this.#logOf(ref)).filter(({ at }) => at > judgedUpTo);
    return { verdict: stale?.verdict, staleBefore: !!stale && !stale.verdict, timeline: [...judged, ...later] };
  }

  #logOf(ref: RecordRef): EventLog {
    const own = this.logs.of(refId(ref));
    if (ref.member === undefined) return own;
    const { keys, forgotten } = this.logs.of(ref.key);
    return { ...own, keys, forgotten: { redis: forgotten.redis, sql: own.forgotten.sql } };
  }

  #evidenceOf(mapping: Mapping, comparison: Drifted, log: EventLog, earlier: Stale | undefined): Evidence {
    const { ref, status, differences, opened } = comparison;
    const { keys, rows, forgotten } = log;
    const fresh = differences.filter((binding) => !earlier?.marks.includes(markOf(comparison, binding)));
    const held = [...(opened?.slots.keys() ?? [])].filter(({ isId }) => !isId);
    const bindings = (status === 'onlyRedis' ? held : fresh.length > 0 ? fresh : differences).filter(
      ({ source }) => !source,
    );
    const own = rows.filter((step) => !step.related);
    const related = relatedChanges(mapping, comparison, rows);

    const surveyedAt = this.#stale.forgottenAt < (this.#survey?.at ?? 0) ? this.#survey?.at : undefined;
    const lastRead = earlier?.at ?? log.agreedAt ?? surveyedAt;
    const agreedAt = earlier && isUnchanged(earlier, comparison) ? undefined : lastRead;
    const unheard = {
      redis: Math.max(this.#outages.unheard('redis'), forgotten.redis),
      sql: contradictsLog(comparison, bindings, own) ? Infinity : Math.max(this.#outages.unheard('sql'), forgotten.sql),
    };
    return {
      ...{ status, keys, rows, unheard, agreedAt, matchedAt: log.matchedAt },
      truth: mapping.settings.truth,
      sharedKey: sharesKey(mapping.settings.layout),
      columns: bindings.map(({ column }) => column.name),
      causes: related.causes,
      value:
        bindings.length === 0
          ? related.value
          : ageOfValue(mapping, comparison, bindings, own, agreedAt !== undefined && agreedAt >= unheard.sql),
      lookAlike: looksLikeRow(comparison, bindings),
      incomplete: status === 'different' && bindings.some((binding) => !opened?.slots.has(binding)),
      countable: bindings.some(({ kind }) => kind === 'integer'),
      otherAim: !mapping.isSingleRow || hasOtherAim(comparison, own),
      absentAtFirst: ref.member === undefined && this.#survey && !this.#survey.present.has(ref),
    };
  }
}

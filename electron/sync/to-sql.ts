import { itemAt } from '../../shared/batches.ts';
import type { RecordRef } from '../../shared/findings.ts';
import { compareRecords } from '../compare/compare-records.ts';
import type { Comparison } from '../compare/comparison.ts';
import { scanRecords } from '../compare/scan.ts';
import { Planner } from '../repair/planner.ts';
import { copyPolicy, type Planned, type Policy } from '../repair/policy.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import { Absences, absentColumns } from './absences.ts';
import type { Dirty } from './backlog.ts';
import { ASSIGNED, type Causes, CLEARED, FIELD_LAPSED, INCREMENTED, LAPSED, mergeCauses, REMOVED } from './causes.ts';
import { loweredCounts, replacesCount } from './counts.ts';
import type { Destination, Inspection, InspectOptions, Result, Suspect, WriteContext } from './destination.ts';
import { Lapses } from './lapses.ts';
import { carryOut, type Decision } from './results.ts';
import type { EngineSettings, SavedState } from './saved-state.ts';
import { UnheardLapses } from './unheard-lapses.ts';

/** What is known of one record in a batch, and what that allows. */
interface Case {
  comparison: Comparison;
  /** Columns that have a value and no field. */
  absent: string[];
  /** Columns that increments alone have taken below their row. */
  recounted: string[];
  lapsed: boolean;
  /** A field was heard to be removed, or to expire by itself. */
  lostField: boolean;
  /** Values were heard to be set outright, and none to be incremented. */
  isOnlyAssigned: boolean;
  removes: boolean;
  clears: string[];
}

const COPY = copyPolicy('sql');

/** A counter has rules of its own, by which nothing is ever lowered or removed. */
const COUNTER = {
  absent: [],
  recounted: [],
  lapsed: false,
  lostField: false,
  isOnlyAssigned: false,
  removes: false,
  clears: [],
};

const isSuspect = ({ status }: Comparison) =>
  status === 'different' || status === 'onlyRedis' || status === 'unreadable';

const policyOf = ({ removes, clears }: Case): Policy => ({
  ...COPY,
  removes,
  clears: (column) => clears.includes(column),
});

const countsAgain = (recounted: string[]) =>
  `Its key expired or was evicted, and increments have started ${recounted.join(', ')} again from nothing. Copy the row to Redis, or set the value anew.`;

const mayCountAgain = (lost: string[]) =>
  `Its key has lost ${lost.join(', ')}, so it may have expired unheard and started again from nothing. Copy the row to Redis, or write the missing fields. If they were removed on purpose, reconcile with deletes allowed.`;

const cameBackInPart = (absent: string[]) =>
  `Its key expired or was evicted, and came back without ${absent.join(', ')}, so it may have started again from nothing. Copy the row to Redis, or write the missing fields.`;

/** Saves records to their rows. SQL data goes only on an explicit removal, and only where the engine has `deletes`. */
export class SqlDestination implements Destination {
  readonly #bound: BoundMapping;
  readonly #deletes: boolean | 'cascade';
  readonly #lapses: Lapses;
  /** Only a hash can come back in part. */
  readonly #unheard: UnheardLapses | undefined;
  readonly #planner: Planner;
  readonly #absences: Absences | undefined;

  private constructor(bound: BoundMapping, { sync }: EngineSettings, lapses: Lapses, unheard?: UnheardLapses) {
    this.#bound = bound;
    this.#deletes = ('deletes' in sync && sync.deletes) || false;
    this.#lapses = lapses;
    this.#unheard = unheard;
    this.#planner = new Planner(bound);
    this.#absences = sync.feed === 'keyspace' && this.#deletes ? new Absences(bound.mapping) : undefined;
  }

  static async open(bound: BoundMapping, settings: EngineSettings, state: SavedState) {
    const { layout = 'hash', counters } = settings;
    const unheard = layout === 'hash' && !counters ? await UnheardLapses.open(bound.mapping, state) : undefined;
    return new SqlDestination(bound, settings, await Lapses.open(state.rows('lapsed')), unheard);
  }

  get wantsPass(): boolean {
    return this.#unheard?.isLearning ?? false;
  }

  async caughtUp(): Promise<void> {
    await this.#unheard?.keepLearned();
  }

  async *inspect({ signal, forecasts }: InspectOptions): AsyncGenerator<Inspection> {
    for await (const { comparisons, progress } of scanRecords(this.#bound, { rows: false, keys: true, signal })) {
      this.#absences?.meet(comparisons);
      const found = [...comparisons.filter(isSuspect), ...(await this.#worthNoting(comparisons))];
      this.#unheard?.passFound(found);
      const suspects = forecasts ? await this.#forecast(found, COPY, 0) : found.map(({ ref }) => ({ ref, causes: 0 }));
      const records = comparisons.filter(({ status }) => status !== 'skipped').length;
      yield { suspects, records, inRedis: records, progress };
    }
    this.#unheard?.passEnded();
  }

  async inspectRemovals(refs: RecordRef[]): Promise<Inspection> {
    const found = (await compareRecords(this.#bound, refs)).filter(({ status }) => status === 'onlySql');
    const suspects = await this.#forecast(found, { ...COPY, removes: true }, REMOVED);
    return { suspects, records: 0, inRedis: 0, progress: 1 };
  }

  async converge(batch: Dirty[], context: WriteContext): Promise<Result[]> {
    const refs = batch.map(({ ref }) => ref);
    const comparisons = await compareRecords(this.#bound, refs, { ttls: 'forWriting' });
    await context.beforeWrite();
    const cases = batch.map(({ ref, causes }, at) =>
      this.#weigh(itemAt(comparisons, at), causes, context.laterCauses(ref)),
    );
    const stillLapsed = await this.#lapses.review(
      cases.map(({ comparison: { ref, row, stored }, absent, recounted, lapsed }) => ({
        ref,
        lapsed,
        isIncomplete: row !== null && (stored === null || absent.length + recounted.length > 0),
      })),
    );
    const lost = await this.#unheard?.review(
      cases.map(({ comparison, lostField, isOnlyAssigned }) => ({
        comparison,
        isExplained: lostField || (isOnlyAssigned && context.isLive()) || context.journal !== undefined,
      })),
    );
    const policies = new Map(cases.map((one) => [one.comparison, policyOf(one)]));
    const planned = await this.#planner.plan(comparisons, (comparison) => policies.get(comparison) ?? COPY);
    const decisions = cases.map((one, at) =>
      this.#decide(one, itemAt(planned, at), itemAt(stillLapsed, at), lost?.[at]),
    );
    const { journal, beforeCommit } = context;
    const cascades = this.#deletes === 'cascade';
    const results = await carryOut(this.#bound, decisions, { journal, beforeCommit, cascades });
    for (const [at, { action }] of results.entries()) if (action === 'delete') this.#absences?.forget(itemAt(refs, at));
    return results;
  }

  /** Equal records that need no write, but show that a key is whole again or what keys hold. */
  async #worthNoting(comparisons: Comparison[]): Promise<Comparison[]> {
    const equal = comparisons.filter(({ status }) => status === 'equal');
    return [...new Set([...equal.filter((one) => this.#unheard?.isNews(one)), ...(await this.#lapses.among(equal))])];
  }

  /** `later` may have happened before the read or after it, so it can forbid a removal but never allow one. */
  #weigh(comparison: Comparison, causes: Causes, later: Causes): Case {
    const { mapping } = this.#bound;
    if (mapping.settings.counters) return { ...COUNTER, comparison };
    const all = causes | later;
    const writtenBy = mergeCauses(causes, later) & (INCREMENTED | ASSIGNED);
    const removed = this.#absences?.removedFrom(comparison, causes, later) ?? [];
    return {
      comparison,
      absent: absentColumns(mapping, comparison),
      recounted: writtenBy === INCREMENTED ? loweredCounts(comparison).map(({ column }) => column.name) : [],
      lapsed: (all & LAPSED) !== 0,
      lostField: (all & (CLEARED | FIELD_LAPSED)) !== 0,
      isOnlyAssigned: writtenBy === ASSIGNED,
      removes: this.#deletes !== false && (causes & REMOVED) !== 0 && (later & LAPSED) === 0,
      // A column that no key holds was filled in MySQL since the last look.
      clears: removed.filter((column) => this.#unheard?.isHeld(column) ?? true),
    };
  }

  #decide(
    { comparison, absent, recounted, clears }: Case,
    planned: Planned,
    isLapsed: boolean,
    lost: string[] = [],
  ): Decision {
    const { change } = planned;
    if (change?.view.action === 'update') {
      if (isLapsed) return { failure: absent.length > 0 ? cameBackInPart(absent) : countsAgain(recounted) };
      if (lost.length > 0 && replacesCount(comparison)) return { failure: mayCountAgain(lost) };
      // The feed reports any later change, so a busy record need not hold still for its column to be cleared.
      change.basis = undefined;
    }
    return { change, failure: this.#failureOf(comparison, planned, clears) };
  }

  /** An absent field and a generated column are left alone as a matter of course, and are no reason to park. */
  #failureOf({ status, differences, opened, row }: Comparison, { problem }: Planned, clears: string[]) {
    if (problem?.outcome !== 'skipped' || status !== 'different' || opened?.isNull) return problem?.reason;
    const { mapping } = this.#bound;
    const isFlagged = differences.some(
      (binding) =>
        mapping.isBelowTotal(binding, opened?.slots.get(binding), row?.[binding.position] ?? null) ||
        (clears.includes(binding.column.name) && !binding.column.nullable),
    );
    return isFlagged ? problem.reason : undefined;
  }

  async #forecast(comparisons: Comparison[], policy: Policy, causes: Causes): Promise<Suspect[]> {
    const planned = await this.#planner.plan(comparisons, () => policy);
    return comparisons.map((comparison, index) => {
      const plan = itemAt(planned, index);
      return { ref: comparison.ref, causes, change: plan.change?.view, failure: this.#failureOf(comparison, plan, []) };
    });
  }
}
